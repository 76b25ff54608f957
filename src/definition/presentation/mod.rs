//! How a definition is drawn, and how a contest writes its cases. No distance depends on either.

mod judge_format;
mod picture;

pub(crate) use judge_format::{AnswerPart, Framing, JudgeFormat};
pub(crate) use picture::{Decoration, DrawingStyle, Picture, Point};
