//! Pickling. An object is pickled as a JSON text, which its class takes as its one argument.

use pyo3::PyTypeInfo;
use pyo3::prelude::*;
use pyo3::types::PyType;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::errors::InputError;

/// What `__reduce__` returns: a class, and the arguments that make the object again.
pub(crate) type Reduced<'py> = (Bound<'py, PyType>, (String,));

pub(crate) fn reduced<'py, Class: PyTypeInfo>(
    py: Python<'py>,
    data: &impl Serialize,
) -> Reduced<'py> {
    (py.get_type::<Class>(), (serde_json::to_string(data).expect("a result is plain data"),))
}

pub(crate) fn restored<T: DeserializeOwned>(pickled: &str) -> PyResult<T> {
    serde_json::from_str(pickled).map_err(|error| {
        InputError::new_err(format!("this pickle is not from this version of antipodes: {error}"))
    })
}
