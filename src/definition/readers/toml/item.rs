//! TOML values that know their line.

use std::fmt::Display;
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::definition::readers::source_text::SourceText;
use crate::definition::{Cost, MAX_COST};
use crate::support::error::{Error, Result};
use crate::support::phrases::{number_within, quoted, unknown};
use crate::support::text::tokens;

/// Parses a whole file into its top-level table.
pub(super) fn parse<'a>(source: SourceText<'a>) -> Result<Spanned<DeTable<'a>>> {
    DeTable::parse(source.text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let culprit = source.text.get(span.clone()).filter(|text| !text.trim().is_empty());
        let at = culprit.map(|text| format!(" at {}", quoted(text))).unwrap_or_default();
        source.error(source.line_at(span.start), format!("not valid TOML{at}: {}", error.message()))
    })
}

#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    source: SourceText<'a>,
    pub(super) key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Item<'a> {
    pub(super) fn line(self) -> usize {
        self.source.line_at(self.value.span().start)
    }

    pub(super) fn error(self, cause: impl Display) -> Error {
        self.source.error(self.line(), cause)
    }

    /// An error at the line where `part` first occurs in this multi-line string.
    pub(super) fn error_in(self, part: &str, cause: impl Display) -> Error {
        let span = self.value.span();
        let offset = self.source.text[span.clone()].find(part).unwrap_or(0);
        self.source.error(self.source.line_at(span.start + offset), cause)
    }

    /// An error at the line of `part`, which must be a slice of this multi-line string.
    pub(super) fn error_at(self, part: &str, cause: impl Display) -> Error {
        let text = self.value.get_ref().as_str().unwrap_or_default();
        let written = &self.source.text[self.value.span()];
        let offset = (part.as_ptr() as usize).saturating_sub(text.as_ptr() as usize);
        // Count lines from the string's end, since TOML drops a break after the opening quotes.
        let later = text.get(offset..).unwrap_or_default().matches('\n').count();
        self.source.error(self.line() + written.matches('\n').count().saturating_sub(later), cause)
    }

    pub(super) fn is_flag(self) -> bool {
        self.value.get_ref().as_bool().is_some()
    }

    pub(super) fn is_number(self) -> bool {
        self.value.get_ref().as_integer().is_some()
    }

    fn expected(self, what: &str) -> Error {
        self.error(format!(
            "{} must be {what}, not this {}",
            quoted(self.key),
            self.value.get_ref().type_str()
        ))
    }

    pub(super) fn text(self) -> Result<&'a str> {
        match self.value.get_ref().as_str() {
            Some(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
                Err(self.error("this text is not UTF-8; save the file as UTF-8"))
            }
            Some(text) => Ok(text),
            None => Err(self.expected("text in quotes")),
        }
    }

    /// The text of a string, or the digits of an integer.
    pub(super) fn text_or_number(self) -> Result<String> {
        self.value
            .get_ref()
            .as_integer()
            .map_or_else(|| self.text().map(str::to_owned), |number| Ok(number.to_string()))
    }

    /// The tokens of a text, or of a list.
    pub(super) fn tokens(self) -> Result<Vec<String>> {
        let texts: Vec<String> =
            self.one_or_many().map(Self::text_or_number).collect::<Result<_>>()?;
        Ok(texts.iter().flat_map(|text| tokens(text)).map(str::to_owned).collect())
    }

    pub(super) fn flag(self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub(super) fn number(self, range: RangeInclusive<usize>) -> Result<usize> {
        number_within(&quoted(self.key), &self.text_or_number()?, range)
            .map_err(|cause| self.error(cause))
    }

    pub(super) fn cost(self) -> Result<Cost> {
        let cost = number_within("a cost", &self.text_or_number()?, 0..=MAX_COST as usize);
        cost.map(|cost| cost as Cost).map_err(|cause| self.error(cause))
    }

    pub(super) fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|&(_, value)| value).ok_or_else(|| {
            self.error(unknown(self.key, text, choices.iter().map(|(name, _)| name)))
        })
    }

    pub(super) fn is_list(self) -> bool {
        self.value.get_ref().as_array().is_some()
    }

    /// The entries of a list, or else the value itself.
    pub(super) fn one_or_many(self) -> impl ExactSizeIterator<Item = Self> {
        let values = self
            .value
            .get_ref()
            .as_array()
            .map_or(std::slice::from_ref(self.value), |array| &array[..]);
        values.iter().map(move |value| Self { value, ..self })
    }

    /// The entries of a table, whatever their keys.
    pub(super) fn entries(self) -> Result<Vec<Self>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(Fields::lenient(self.source, table).items)
    }

    /// The entries of a table that may have only these keys, or `None` if the value is no table.
    pub(super) fn fields(self, keys: &[&str]) -> Result<Option<Fields<'a>>> {
        self.value
            .get_ref()
            .as_table()
            .map(|table| Fields::of(self.source, table, keys))
            .transpose()
    }
}

/// A table whose keys may be in any letter case.
pub(super) struct Fields<'a> {
    source: SourceText<'a>,
    items: Vec<Item<'a>>,
}

impl<'a> Fields<'a> {
    pub(super) fn lenient(source: SourceText<'a>, table: &'a DeTable<'a>) -> Self {
        Self {
            source,
            items: table
                .iter()
                .map(|(key, value)| Item { source, key: key.get_ref(), value })
                .collect(),
        }
    }

    /// The fields of a table. Refuses a duplicate key, and any key that is not in `keys`.
    pub(super) fn of(
        source: SourceText<'a>,
        table: &'a DeTable<'a>,
        keys: &[&str],
    ) -> Result<Self> {
        let fields = Self::lenient(source, table);
        for (index, item) in fields.items.iter().enumerate() {
            if !keys.iter().any(|key| key.eq_ignore_ascii_case(item.key)) {
                return Err(item.error(unknown("key", item.key, keys)));
            } else if fields.items[..index]
                .iter()
                .any(|earlier| earlier.key.eq_ignore_ascii_case(item.key))
            {
                return Err(item.error(format!("duplicate key {}", quoted(item.key))));
            }
        }
        Ok(fields)
    }

    pub(super) fn get(&self, key: &str) -> Option<Item<'a>> {
        self.items.iter().copied().find(|item| item.key.eq_ignore_ascii_case(key))
    }

    /// Overwrites `setting` if the key is there.
    pub(super) fn set<T>(
        &self,
        setting: &mut T,
        key: &str,
        read: impl FnOnce(Item<'a>) -> Result<T>,
    ) -> Result<()> {
        if let Some(item) = self.get(key) {
            *setting = read(item)?;
        }
        Ok(())
    }

    /// An error about what the table lacks.
    pub(super) fn missing(&self, cause: &str) -> Error {
        self.source.error(self.items.first().map_or(1, |item| item.line()), cause)
    }
}
