//! Writing text in order and in bounded memory, while threads make its parts in parallel.

use std::collections::VecDeque;
use std::io::Write;

use rayon::prelude::*;

use super::context::Context;
use super::expand::Monitor;
use crate::support::error::{AtPath, OUTPUT, Result};

/// Pieces differ in length, so each thread has several to choose from.
const PIECES_PER_THREAD: usize = 8;
/// The most text that a piece makes before it waits for its turn to be written.
const MOST_TEXT: usize = 1 << 20;

/// A part of the output, whose length is not known in advance.
pub(crate) trait Piece: Send {
    /// Appends to `text` until it has `enough` bytes. Returns whether the piece is complete.
    fn extend(&mut self, text: &mut Vec<u8>, enough: usize) -> Result<bool>;
}

struct Begun<W> {
    piece: W,
    text: Vec<u8>,
    is_whole: bool,
}

/// Writes all the pieces, holding about this much memory for their text.
pub(crate) fn write_in_order<W: Piece>(
    mut pieces: impl Iterator<Item = Result<W>>,
    memory: u64,
    context: &Context,
    out: &mut dyn Write,
) -> Result<()> {
    let at_once = PIECES_PER_THREAD * context.budget.threads;
    // A growing `Vec` has up to twice the capacity that it needs.
    let enough = (memory as usize / at_once / 2).clamp(1, MOST_TEXT);
    let mut begun: VecDeque<Begun<W>> = VecDeque::new();
    let mut spare_texts = Vec::new();
    loop {
        for piece in pieces.by_ref().take(at_once - begun.len()) {
            let text = spare_texts.pop().unwrap_or_default();
            begun.push_back(Begun { piece: piece?, text, is_whole: false });
        }
        if begun.is_empty() {
            return Ok(());
        }
        context.check_cancelled()?;
        context.install(|| {
            begun.par_iter_mut().with_max_len(1).try_for_each(|own| {
                if !own.is_whole && own.text.len() < enough {
                    own.is_whole = own.piece.extend(&mut own.text, enough)?;
                }
                Ok(())
            })
        })?;
        while let Some(first) = begun.front_mut() {
            out.write_all(&first.text).at(OUTPUT)?;
            first.text.clear();
            if !first.is_whole {
                break;
            }
            spare_texts.extend(begun.pop_front().map(|done| done.text));
        }
    }
}
