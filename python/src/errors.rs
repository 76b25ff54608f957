//! The library's errors as exceptions, with advice in terms of keywords.

use std::io;
use std::path::Path;

use antipodes::{Error, ErrorKind, Remedy, Shortage, available_memory};
use bytesize::{ByteSize, MIB};
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::prelude::*;

pyo3::import_exception!(antipodes._errors, InputError);
pyo3::import_exception!(antipodes._errors, TooLargeError);
pyo3::import_exception!(antipodes._errors, TooFarError);
pyo3::import_exception!(antipodes._errors, DamagedError);

pub(crate) trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for antipodes::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| exception(&error))
    }
}

pub(crate) fn exception(error: &Error) -> PyErr {
    match error {
        Error::Io { path, source, .. } | Error::Unreadable { path, source, .. } => {
            of_system(error, path, source)
        }
        Error::Shortage(shortage) => TooLargeError::new_err(with_advice(shortage)),
        Error::TooFar { .. } => TooFarError::new_err(error.to_string()),
        _ => match error.kind() {
            ErrorKind::TooLarge => TooLargeError::new_err(error.to_string()),
            ErrorKind::Damaged => DamagedError::new_err(error.to_string()),
            ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(()),
            _ => InputError::new_err(error.to_string()),
        },
    }
}

/// Makes an `OSError`. From the errno, Python picks a subclass such as `FileNotFoundError`.
fn of_system(error: &Error, path: &Path, source: &io::Error) -> PyErr {
    match source.raw_os_error().filter(|_| cfg!(unix)) {
        Some(number) => {
            let cause = source.to_string().replace(&format!(" (os error {number})"), "");
            PyOSError::new_err((number, cause, path.as_os_str().to_owned()))
        }
        None => io::Error::new(source.kind(), error.to_string()).into(),
    }
}

fn with_advice(shortage: &Shortage) -> String {
    let ways: Vec<String> = shortage.remedies.iter().filter_map(|&remedy| way(remedy)).collect();
    if ways.is_empty() {
        return shortage.to_string();
    }
    format!("{shortage}\nTry {}.", ways.join("; or "))
}

fn way(remedy: Remedy) -> Option<String> {
    Some(match remedy {
        Remedy::Memory(Some(needed)) if needed <= available_memory() => {
            format!("memory=\"{}M\"", needed.div_ceil(MIB))
        }
        Remedy::Memory(_) => "more memory".into(),
        Remedy::WorkDir(disk) => {
            format!("a work_dir on a disk with {} free", ByteSize(disk).display().iec())
        }
        Remedy::AnyWorkDir => "a work_dir, to use the disk".into(),
        Remedy::MaxDistance(distance) => {
            format!("max_distance={distance}, to count only the states up to that distance")
        }
        Remedy::FewerMoves => "fewer moves".into(),
        Remedy::OneGoal => "a goal, to count the distances to that goal only".into(),
        Remedy::SmallerSample => "a smaller sample".into(),
        Remedy::NoClasses => "classes=False".into(),
        Remedy::NoSolutionCounts => "count_solutions=False".into(),
        Remedy::FewerThreads => "fewer threads".into(),
        _ => return None,
    })
}
