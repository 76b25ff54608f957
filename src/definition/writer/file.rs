//! A TOML file, laid out as a person would write it.

use indexmap::IndexMap;
use itertools::Itertools;
use toml::Value;

/// A list that makes its line longer than this many bytes is written with a line for each entry.
const LINE: usize = 100;

#[derive(Default)]
pub(super) struct File {
    /// The entries above the first table.
    settings: IndexMap<String, Value>,
    tables: IndexMap<&'static str, Vec<(String, Value)>>,
}

impl File {
    /// Sets a top-level key, replacing any earlier value.
    pub(super) fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.settings.insert(key.to_owned(), value.into());
    }

    /// Sets one value, a list of several, or nothing if there are none.
    pub(super) fn set_each(&mut self, key: &str, values: impl Iterator<Item: Into<Value>>) {
        let values = values.map_into().collect_vec();
        if !values.is_empty() {
            self.set(key, one_or_list(values));
        }
    }

    pub(super) fn add_to(&mut self, table: &'static str, key: &str, value: impl Into<Value>) {
        self.tables.entry(table).or_default().push((key.to_owned(), value.into()));
    }

    pub(super) fn into_text(self) -> String {
        let mut text: String = self.settings.iter().map(|(key, value)| entry(key, value)).collect();
        for (table, entries) in &self.tables {
            text += &format!("\n[{table}]\n");
            text.extend(entries.iter().map(|(key, value)| entry(key, value)));
        }
        text
    }
}

pub(super) fn one_or_list(values: Vec<Value>) -> Value {
    <[Value; 1]>::try_from(values).map_or_else(Value::Array, |[only]| only)
}

/// Joins rows into one text, with a line for each row.
pub(super) fn drawing(rows: impl IntoIterator<Item = String>) -> String {
    rows.into_iter().map(|row| format!("{}\n", row.trim_end())).collect()
}

fn entry(key: &str, value: &Value) -> String {
    let is_bare = key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let key = if is_bare { key.to_owned() } else { Value::from(key).to_string() };
    let line = format!("{key} = {value}\n");
    match value {
        Value::Array(values) if line.len() > LINE => {
            let lines: String = values.iter().map(|value| format!("  {value},\n")).collect();
            format!("{key} = [\n{lines}]\n")
        }
        _ => line,
    }
}
