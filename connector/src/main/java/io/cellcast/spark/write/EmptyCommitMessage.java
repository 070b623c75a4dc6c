package io.cellcast.spark.write;

import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** The commit message of a task whose mutations are already applied. */
public record EmptyCommitMessage() implements WriterCommitMessage {}
