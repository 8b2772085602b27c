//! Format version 1 of a stored workspace. People's browsers hold these records: a change needs a new version.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::JsValue;

pub const FORMAT: u32 = 1;

/// The one field that every format has.
#[derive(Deserialize)]
pub struct Header {
    pub format: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    /// Counts the saves, from 1.
    pub revision: u32,
    pub workspace: Workspace,
}

/// What the user made. The tables are rebuilt from it.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Workspace {
    pub engine: String,
    /// Where the clock starts, in RFC 3339.
    pub now: String,
    pub setup: String,
    pub script: String,
    /// The script is a draft that runs only when asked.
    pub console_mode: bool,
    pub uploads: Vec<Upload>,
    /// Newest first.
    pub versions: Vec<Version>,
}

#[derive(Serialize, Deserialize, Tsify)]
pub struct Upload {
    /// New for each upload, so contents that are stored under it never change.
    pub id: String,
    pub name: String,
    pub table: String,
    /// Stored apart from the record, so that a keystroke does not write the file again.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Blob")]
    pub contents: JsValue,
}

/// Text that the script or the set-up once had.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Version {
    /// When it was replaced, in RFC 3339.
    pub at: String,
    pub part: Part,
    pub text: String,
}

#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    Script,
    Setup,
}
