//! Where a row goes: bucket hashes, partition transforms and folder names. Knows no SQL and no catalog.

pub mod domain;
pub mod hash;
pub mod hive_path;
pub mod transform;
