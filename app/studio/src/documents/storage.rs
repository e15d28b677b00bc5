//! Documents in IndexedDB. Each has an entry, for the list and the revision check, and its text.

use idb::{Database, DatabaseEvent, Error, Factory, ObjectStoreParams, TransactionMode};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

const ENTRIES: &str = "entries";
const TEXTS: &str = "texts";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Entry {
    /// Milliseconds since 1970.
    pub saved: u64,
    pub key: String,
    /// How often it has been saved. 0 for a document that has yet to be.
    pub revision: u32,
    pub name: String,
    pub tasks: usize,
    /// Whether it holds any work of the user's, or is still as it was opened.
    pub edited: bool,
}

impl Entry {
    pub fn fresh() -> Self {
        Self {
            key: format!("{:x}-{:x}", js_sys::Date::now() as u64, crate::browser::random_seed()),
            ..Self::default()
        }
    }

    fn parse(value: JsValue) -> Option<Self> {
        serde_json::from_str(&value.as_string()?).ok()
    }
}

/// A connection for one piece of work. None is kept, so this tab never blocks another's upgrade.
struct Connection(Database);

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.close();
    }
}

async fn connect() -> Result<Connection, Error> {
    let mut request = Factory::new()?.open("netloom", Some(1))?;
    request.on_upgrade_needed(|event| {
        for (database, store) in
            event.database().iter().flat_map(|database| [(database, ENTRIES), (database, TEXTS)])
        {
            // A store that is missing fails the first save, which the page then reports.
            drop(database.create_object_store(store, ObjectStoreParams::new()));
        }
    });
    request.await.map(Connection)
}

/// The most recent first.
pub async fn list() -> Result<Vec<Entry>, Error> {
    let connection = connect().await?;
    let values = connection
        .0
        .transaction(&[ENTRIES], TransactionMode::ReadOnly)?
        .object_store(ENTRIES)?
        .get_all(None, None)?
        .await?;
    Ok(netloom_model::sorted(values.into_iter().filter_map(Entry::parse)).into_iter().rev().collect())
}

pub async fn load(key: &str) -> Result<Option<(Entry, String)>, Error> {
    let connection = connect().await?;
    let transaction = connection.0.transaction(&[ENTRIES, TEXTS], TransactionMode::ReadOnly)?;
    let entry = transaction.object_store(ENTRIES)?.get(JsValue::from(key))?.await?.and_then(Entry::parse);
    let text =
        transaction.object_store(TEXTS)?.get(JsValue::from(key))?.await?.and_then(|text| text.as_string());
    Ok(entry.zip(text))
}

/// Saves over the revision that `entry` names. If another tab has saved since, this becomes a new document
/// beside that one. Returns the entry as stored, or `None` if the browser would not store it.
pub async fn save(mut entry: Entry, text: &str) -> Result<Option<Entry>, Error> {
    let connection = connect().await?;
    let transaction = connection.0.transaction(&[ENTRIES, TEXTS], TransactionMode::ReadWrite)?;
    let entries = transaction.object_store(ENTRIES)?;
    let stored = entries.get(JsValue::from(&entry.key))?.await?.and_then(Entry::parse);
    if stored.is_some_and(|stored| stored.revision != entry.revision) {
        entry.key = Entry::fresh().key;
    }
    // The same file or link opened twice is listed once. The second opening has no revision of its own, so its
    // first change becomes a new document.
    let mut borrowed = false;
    if entry.revision == 0 && !entry.edited {
        let known = entries.get_all(None, None)?.await?.into_iter().filter_map(Entry::parse);
        for twin in known.filter(|other| !other.edited && other.name == entry.name).collect::<Vec<_>>() {
            if transaction
                .object_store(TEXTS)?
                .get(JsValue::from(&twin.key))?
                .await?
                .and_then(|text| text.as_string())
                .as_deref()
                == Some(text)
            {
                (entry, borrowed) = (Entry { revision: twin.revision - 1, ..twin }, true);
            }
        }
    }
    (entry.revision, entry.saved) = (entry.revision + 1, js_sys::Date::now() as u64);
    let key = JsValue::from(&entry.key);
    transaction.object_store(TEXTS)?.put(&text.into(), Some(&key))?;
    entries.put(&serde_json::to_string(&entry).expect("an entry is plain data").into(), Some(&key))?;
    Ok(transaction
        .commit()?
        .await?
        .is_committed()
        .then_some(Entry { revision: if borrowed { 0 } else { entry.revision }, ..entry }))
}

pub async fn delete(key: &str) -> Result<(), Error> {
    let connection = connect().await?;
    let transaction = connection.0.transaction(&[ENTRIES, TEXTS], TransactionMode::ReadWrite)?;
    for store in [ENTRIES, TEXTS] {
        transaction.object_store(store)?.delete(JsValue::from(key))?;
    }
    transaction.commit()?.await.map(drop)
}
