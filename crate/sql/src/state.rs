//! All that a statement can see.

use std::collections::BTreeMap;
use std::sync::Arc;

use imbl::OrdMap;
use partlab_report::TableFormat;
use partlab_warehouse::{Schema, SchemaName, Warehouse};

use crate::{Engine, METASTORE};

/// What statements change. A clone shares all of it.
#[derive(Clone)]
pub struct State {
    pub warehouse: Warehouse,
    sessions: OrdMap<Engine, Session>,
}

/// Each engine has a connection of its own.
#[derive(Clone, Default)]
pub(crate) struct Session {
    pub schema: Option<SchemaName>,
    pub settings: OrdMap<String, String>,
}

/// What comes from outside the script.
#[derive(Clone, Default)]
pub struct Inputs {
    /// Microseconds since 1970.
    pub now: i64,
    /// The text of each uploaded file, by its name.
    pub files: BTreeMap<String, Arc<str>>,
    /// A trial run, to see whether a statement is accepted.
    pub reads_no_rows: bool,
}

impl Default for State {
    fn default() -> Self {
        let mut warehouse = Warehouse::default();
        let comment = Some("Default Hive database".into());
        let schema = Schema { location: "/user/hive/warehouse".into(), comment, ..Schema::default() };
        warehouse.schemas.insert(SchemaName::new(METASTORE, "default"), schema);
        warehouse.catalogs.extend([(METASTORE, TableFormat::Hive), ("iceberg_data", TableFormat::Iceberg)]);
        let session =
            |engine: Engine| (engine, Session { schema: engine.dialect().starting_schema(), ..Session::default() });
        Self { warehouse, sessions: Engine::ALL.into_iter().map(session).collect() }
    }
}

impl State {
    pub(crate) fn session(&self, engine: Engine) -> &Session {
        &self.sessions[&engine]
    }

    pub(crate) fn session_mut(&mut self, engine: Engine) -> &mut Session {
        &mut self.sessions[&engine]
    }
}
