//! Workspaces in IndexedDB.
//!
//! A save names the revision that it builds on, and is refused unless the stored record is readable and still at that
//! revision. So no tab overwrites another's work, and no release overwrites what it cannot read.
#![cfg(target_arch = "wasm32")]

mod format;

use format::{FORMAT, Header, Record, Upload, Workspace};
use idb::{Database, ObjectStore, Transaction, TransactionMode};
use serde::Serialize;
use serde_wasm_bindgen::{from_value, to_value};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

const DATABASE: &str = "partlab";
/// Records by workspace name.
const WORKSPACES: &str = "workspaces";
/// Blobs by upload id.
const UPLOADS: &str = "uploads";

#[derive(Serialize, Tsify)]
#[serde(tag = "code", rename_all = "camelCase")]
pub enum Stored {
    Absent,
    Found { revision: u32, workspace: Workspace },
    Newer,
    Unreadable,
}

/// One transaction on a connection of its own, which therefore cannot have been dropped or block an upgrade.
struct Access {
    transaction: Transaction,
    workspaces: ObjectStore,
    uploads: ObjectStore,
}

impl Access {
    async fn begin(mode: TransactionMode) -> Result<Self, idb::Error> {
        let database = Database::builder(DATABASE)
            .add_object_store(ObjectStore::builder(WORKSPACES))
            .add_object_store(ObjectStore::builder(UPLOADS))
            .build()
            .await?;
        let transaction = database.transaction(&[WORKSPACES, UPLOADS], mode);
        // Takes effect when the transaction ends.
        database.close();
        let transaction = transaction?;
        let (workspaces, uploads) = (transaction.object_store(WORKSPACES)?, transaction.object_store(UPLOADS)?);
        Ok(Self { transaction, workspaces, uploads })
    }

    /// The record alone, without its uploads' contents.
    async fn read(&self, name: &str) -> Result<Stored, idb::Error> {
        let Some(value) = self.workspaces.get(JsValue::from(name))?.await? else {
            return Ok(Stored::Absent);
        };
        Ok(match (from_value::<Header>(value.clone()), from_value::<Record>(value)) {
            (Ok(Header { format }), _) if format > FORMAT => Stored::Newer,
            (_, Ok(Record { format: FORMAT, revision, workspace })) => Stored::Found { revision, workspace },
            _ => Stored::Unreadable,
        })
    }

    /// Queues the writes that turn the uploads `before` into `after`, whose contents it takes.
    fn move_contents(&self, before: &[Upload], after: &mut [Upload]) -> Result<(), idb::Error> {
        for upload in after.iter_mut() {
            let contents = std::mem::replace(&mut upload.contents, JsValue::NULL);
            if !before.iter().any(|old| old.id == upload.id) {
                self.uploads.put(&contents, Some(&JsValue::from(&upload.id)))?;
            }
        }
        for gone in before.iter().filter(|old| !after.iter().any(|upload| upload.id == old.id)) {
            self.uploads.delete(JsValue::from(&gone.id))?;
        }
        Ok(())
    }

    fn write(&self, name: &str, before: &[Upload], mut record: Record) -> Result<(), JsError> {
        self.move_contents(before, &mut record.workspace.uploads)?;
        self.workspaces.put(&to_value(&record)?, Some(&name.into()))?;
        Ok(())
    }
}

#[wasm_bindgen]
pub async fn load(name: String) -> Result<Ts<Stored>, JsError> {
    let access = Access::begin(TransactionMode::ReadOnly).await?;
    let mut stored = access.read(&name).await?;
    if let Stored::Found { workspace, .. } = &mut stored {
        for upload in &mut workspace.uploads {
            match access.uploads.get(JsValue::from(&upload.id))?.await? {
                Some(contents) => upload.contents = contents,
                None => return Ok(Stored::Unreadable.into_ts()?),
            }
        }
    }
    Ok(stored.into_ts()?)
}

/// Saves over revision `base` (0 for a new workspace) and returns the new revision. Returns nothing, and writes
/// nothing, if something else is stored.
#[wasm_bindgen]
pub async fn save(name: String, base: u32, workspace: Ts<Workspace>) -> Result<Option<u32>, JsError> {
    let record = Record { format: FORMAT, revision: base + 1, workspace: workspace.to_rust()? };
    let access = Access::begin(TransactionMode::ReadWrite).await?;
    let before = match access.read(&name).await? {
        Stored::Absent => Vec::new(),
        Stored::Found { revision, workspace } if revision == base => workspace.uploads,
        _ => return Ok(None),
    };
    if let Err(error) = access.write(&name, &before, record) {
        access.transaction.abort()?;
        return Err(error);
    }
    if access.transaction.await?.is_aborted() {
        return Err(JsError::new("The browser refused the write. Its storage may be full."));
    }
    Ok(Some(base + 1))
}
