//! What only BigQuery has to say: a job's bill, an answer of its API, and how a table's partitions age.
//!
//! Times are in RFC 3339, in UTC.

wire! {
    /// What a query job read and cost.
    pub struct Charge {
        pub bytes_processed: u64,
        pub bytes_billed: u64,
        /// In dollars. `SET @@partlab.price_per_tib` changes it.
        pub price_per_tib: f64,
        pub cost: f64,
        /// Nothing ran and nothing was spent: the figures are those that running it would give.
        pub dry_run: bool,
        /// BigQuery may read less: it can skip blocks of a clustered table, or a dry run's DML may spare partitions.
        pub upper_bound: bool,
        /// Absent unless a custom quota is set. Of two, the one with less left.
        pub quota: Option<Quota>,
    }

    pub struct Quota {
        /// `QueryUsagePerDay` or `QueryUsagePerUserPerDay`.
        pub name: String,
        pub limit: u64,
        /// Bytes billed today, this job's among them.
        pub used: u64,
        /// The next midnight in Pacific time.
        pub resets: String,
    }

    pub struct Response {
        pub status: u16,
        /// JSON for a REST call, and what `bq` prints for a command.
        pub body: String,
    }

    pub struct BigQueryInfo {
        /// HOUR, DAY, MONTH or YEAR. Absent for integer ranges and without partitions.
        pub unit: Option<String>,
        pub by_ingestion_time: bool,
        pub clustering: Vec<String>,
        pub partition_expiration_ms: Option<f64>,
        /// Of the whole table.
        pub expires: Option<String>,
        pub requires_filter: bool,
    }

    pub struct PartitionInfo {
        /// Its first time or number. Absent for `__NULL__` and `__UNPARTITIONED__`.
        pub start: Option<String>,
        /// The first that is not in it.
        pub end: Option<String>,
        pub expires: Option<String>,
        /// Of its rows, those still in the streaming buffer.
        pub buffered_rows: usize,
    }
}
