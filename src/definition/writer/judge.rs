//! Writing a judge format. Its `Changes` are left out, as the written puzzle already has them.

use super::file::File;
use crate::definition::{Accept, Framing, JudgeFormat, Origin};

pub(super) fn write_format(format: &JudgeFormat, file: &mut File) {
    if let Origin::BuiltIn(name) = format.origin {
        if name != JudgeFormat::DEFAULT {
            file.set("judge", name);
        }
        return;
    }
    let (key, framing) = match &format.framing {
        Framing::Bare => ("cases", "any"),
        Framing::One => ("cases", "one"),
        Framing::Count => ("cases", "counted"),
        Framing::EndMark(mark) => ("end", mark.as_str()),
    };
    let accept = Accept::ALL.iter().find(|&&(_, own)| own == format.accept);
    let texts = [
        ("about", format.about.as_deref()),
        (key, Some(framing)),
        ("case", format.case.as_ref().map(|case| case.text.as_str())),
        ("between_cells", format.between_cells.as_deref()),
        ("answer", Some(&format.answer.text)),
        ("between_moves", Some(&format.between_moves)),
        ("no_moves", Some(&format.no_moves)),
        ("unsolvable", Some(&format.unsolvable)),
        ("accept", accept.map(|&(name, _)| name)),
        ("input_file", format.files.input.as_deref()),
        ("output_file", format.files.output.as_deref()),
    ];
    for (key, text) in texts {
        if let Some(text) = text {
            file.add_to("judge", key, text);
        }
    }
    if let Some(cases) = format.max_cases {
        file.add_to("judge", "max_cases", cases as i64);
    }
    if let Some(cells) = format.cells_per_line {
        file.add_to("judge", "cells_per_line", cells as i64);
    }
}
