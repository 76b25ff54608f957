//! The parameters in the name of a family's member, for reports that compare members.

/// A name such as `topspin:9,k=4`, taken apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Parameters {
    /// The family's name. It is empty if the puzzle is not from the catalog.
    pub(crate) family: &'static str,
    /// Each parameter that is written, with its value. A size is `n`, or `rows` and `columns`.
    pub(crate) values: Vec<(String, String)>,
}

impl Parameters {
    pub(crate) fn of(name: &str) -> Self {
        let Ok((family, arguments)) = super::family_of(name) else { return Self::default() };
        let is_number = |text: &str| text.parse::<u32>().is_ok();
        let mut values = Vec::new();
        for part in arguments.split(',').filter(|part| !part.is_empty()) {
            match (part.split_once('='), part.split_once(['x', '×', '*'])) {
                (Some(option), _) => values.push(option),
                (_, Some((first, second))) if is_number(first) && is_number(second) => {
                    values.extend(family.dimensions.into_iter().zip([first, second]));
                }
                _ if is_number(part) => values.push(("n", part)),
                _ => values.push(("variant", part)),
            }
        }
        let owned = values.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned()));
        Self { family: family.name(), values: owned.collect() }
    }

    pub(crate) fn value(&self, key: &str) -> Option<&str> {
        self.values.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }
}
