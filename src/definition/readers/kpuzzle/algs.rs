//! Derived moves, in the notation of cubing.js: `R U2'`, `(R U)3`, `[A: B]` and `[A, B]`. A
//! pause `.` and a comment after `//` do nothing.

use indexmap::IndexMap;

use crate::definition::{Action, Notation, Values};
use crate::support::phrases::{quoted, unknown};

type Parsed<T> = Result<T, String>;

/// The deepest nesting of brackets, and of moves that are derived from each other.
const MAX_DEPTH: usize = 200;

pub(super) struct Algs<'a> {
    /// The moves whose actions have been computed.
    pub(super) known: IndexMap<&'a str, Action>,
    derived: &'a IndexMap<String, String>,
    orientations: Vec<u16>,
    values: &'a Values,
    depth: usize,
}

/// Removes `sign` and any blanks before it from the front of `rest`. Returns whether it was there.
fn take(rest: &mut &str, sign: char) -> bool {
    rest.trim_start().strip_prefix(sign).map(|after| *rest = after).is_some()
}

fn take_while<'t>(rest: &mut &'t str, test: impl Fn(char) -> bool) -> &'t str {
    let (taken, after) = rest.split_at(rest.find(|c| !test(c)).unwrap_or(rest.len()));
    *rest = after;
    taken
}

impl<'a> Algs<'a> {
    pub(super) fn new(
        known: IndexMap<&'a str, Action>,
        derived: &'a IndexMap<String, String>,
        notation: &'a Notation,
    ) -> Self {
        Self {
            known,
            derived,
            orientations: notation.orientations(),
            values: &notation.values,
            depth: 0,
        }
    }

    /// The action of a named move. As in cubing.js, an entry of `moves` overrides a derived move.
    pub(super) fn named(&mut self, name: &str) -> Parsed<Action> {
        if let Some(action) = self.known.get(name) {
            return Ok(action.clone());
        }
        let Some((name, alg)) = self.derived.get_key_value(name) else {
            let names = self.known.keys().copied().chain(self.derived.keys().map(String::as_str));
            return Err(unknown("move", name, names));
        };
        let action = self.spelled(alg)?;
        self.known.insert(name, action.clone());
        Ok(action)
    }

    pub(super) fn spelled(&mut self, alg: &str) -> Parsed<Action> {
        let lines = alg.lines().map(|line| line.split_once("//").map_or(line, |(moves, _)| moves));
        let alg = lines.collect::<Vec<_>>().join(" ");
        let mut rest = alg.as_str();
        let action = self.sequence(&mut rest)?;
        if !rest.is_empty() {
            return Err(format!("the notation at {} is not supported", quoted(rest)));
        }
        Ok(action)
    }

    /// Parses moves up to the first character that begins no move, and returns their product.
    fn sequence(&mut self, rest: &mut &str) -> Parsed<Action> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("it is defined by itself, or nested more than {MAX_DEPTH} deep"));
        }
        let mut product = Action::default();
        while let Some(next) = self.unit(rest)? {
            product = product.then(&next, &self.orientations);
        }
        self.depth -= 1;
        Ok(product)
    }

    /// Parses a move or a bracketed group, with an optional power and prime.
    fn unit(&mut self, rest: &mut &str) -> Parsed<Option<Action>> {
        *rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '.');
        let action = if take(rest, '(') {
            let group = self.sequence_before(')', rest)?;
            self.power(&group, take_while(rest, |c| c.is_ascii_digit()))?
        } else if take(rest, '[') {
            let brackets = self.conjugate_or_commutator(rest)?;
            self.power(&brackets, take_while(rest, |c| c.is_ascii_digit()))?
        } else {
            match take_while(rest, |c| c.is_alphanumeric() || "_-".contains(c)) {
                "" => return Ok(None),
                word => self.word(word)?,
            }
        };
        let after_prime = rest.strip_prefix('\'');
        *rest = after_prime.unwrap_or(rest);
        Ok(Some(if after_prime.is_some() { self.inverse(&action) } else { action }))
    }

    /// A name such as `y2` is a power if there is a move `y`, and else a move of its own.
    fn word(&mut self, word: &str) -> Parsed<Action> {
        let (family, amount) =
            word.split_at(word.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        if !self.known.contains_key(family) && !self.derived.contains_key(family) {
            return self.named(word);
        }
        let base = self.named(family)?;
        let power = self.power(&base, amount)?;
        if !amount.is_empty() && self.known.get(word).is_some_and(|own| *own != power) {
            let family = quoted(family);
            return Err(format!(
                "{} is ambiguous: a move, and another power of {family}",
                quoted(word)
            ));
        }
        Ok(power)
    }

    fn sequence_before(&mut self, closing: char, rest: &mut &str) -> Parsed<Action> {
        let action = self.sequence(rest)?;
        take(rest, closing)
            .then_some(action)
            .ok_or_else(|| format!("expected `{closing}` at {}", quoted(rest)))
    }

    /// Parses `A: B]` or `A, B]`, after the opening `[`.
    fn conjugate_or_commutator(&mut self, rest: &mut &str) -> Parsed<Action> {
        let first = self.sequence(rest)?;
        let is_commutator = take(rest, ',');
        if !is_commutator && !take(rest, ':') {
            return Err(format!("expected `,` or `:` at {}", quoted(rest)));
        }
        let second = self.sequence_before(']', rest)?;
        let orientations = &self.orientations;
        let conjugate = first.then(&second, orientations).then(&self.inverse(&first), orientations);
        Ok(if is_commutator {
            conjugate.then(&self.inverse(&second), orientations)
        } else {
            conjugate
        })
    }

    fn power(&self, action: &Action, digits: &str) -> Parsed<Action> {
        if digits.is_empty() {
            return Ok(action.clone());
        }
        let exponent =
            digits.parse().map_err(|_| format!("the power {} is too large", quoted(digits)))?;
        Ok(action.power(exponent, &self.orientations))
    }

    fn inverse(&self, action: &Action) -> Action {
        action.inverse(&self.orientations, self.values)
    }
}
