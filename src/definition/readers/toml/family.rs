//! The keys `family` and `parameters`, which make a file one member of a family of its author's own.

use super::item::{Fields, Item};
use crate::definition::Parameters;
use crate::support::error::Result;

pub(super) fn read(fields: &Fields<'_>) -> Result<Option<Parameters>> {
    let parameters = fields.get("parameters");
    let Some(family) = fields.get("family") else {
        return parameters
            .map_or(Ok(None), |item| Err(item.error("`parameters` needs a `family`")));
    };
    let mut values = Vec::new();
    for item in parameters.map(Item::entries).transpose()?.unwrap_or_default() {
        let value = item.text_or_number()?;
        Parameters::check(item.key, &value).map_err(|cause| item.error(cause))?;
        values.push((item.key.to_owned(), value));
    }
    Ok(Some(Parameters { family: family.text()?.trim().to_owned(), values }))
}
