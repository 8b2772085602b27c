//! Where a row goes: bucket hashes and folder names. Knows no SQL and no catalog.

pub mod hash;
pub mod hive_path;
