//! States packed into one integer, and actions as a table for each of its bytes.

use num_traits::{AsPrimitive, PrimInt};

use crate::definition::{Action, Cell, Rules, State, Value};
use crate::reduce::reduction::Reduction;
use crate::support::cpu::ones;

/// In a word of this many bytes, looking all of them up is quicker than choosing among them.
pub(crate) const UNROLLED: usize = 4;

/// An integer that holds a packed state.
pub(crate) trait Word: PrimInt + AsPrimitive<u8> + Send + Sync + 'static {
    const BYTES: usize = size_of::<Self>();

    #[inline(always)]
    fn byte(self, index: usize) -> usize {
        usize::from((self >> (8 * index)).as_())
    }

    /// `bits`, starting at the byte `index`.
    fn placed(bits: u16, index: usize) -> Self;
}

macro_rules! word {
    ($($integer:ty),*) => {$(
        impl Word for $integer {
            #[inline(always)]
            fn placed(bits: u16, index: usize) -> Self {
                <$integer as From<u16>>::from(bits) << (8 * index)
            }
        }
    )*};
}
word!(u32, u64, u128);

/// The bits of one cell. No field crosses from one byte into the next.
#[derive(Clone, Copy)]
struct Field {
    byte: usize,
    shift: u32,
    width: u32,
    /// The cell's first value, and its number of values.
    first: Value,
    count: Value,
}

pub(crate) struct Packing(Vec<Field>);

impl Packing {
    /// `None` if a state needs more than 128 bits, or a cell more than 8.
    pub(crate) fn of(pieces: &Reduction) -> Option<Self> {
        let (mut byte, mut shift) = (0, 0);
        let mut fields = Vec::new();
        for orbit in &pieces.orbits {
            let width = orbit.values.len().next_power_of_two().ilog2();
            for _ in orbit.cells.clone() {
                if shift + width > 8 {
                    (byte, shift) = (byte + 1, 0);
                }
                fields.push(Field {
                    byte,
                    shift,
                    width,
                    first: orbit.values.start,
                    count: orbit.values.len() as Value,
                });
                shift += width;
            }
        }
        (byte < u128::BYTES && fields.iter().all(|field| field.width <= 8)).then_some(Self(fields))
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.last().map_or(1, |field| field.byte + 1)
    }

    fn field<W: Word>(&self, cell: Cell, value: Value) -> W {
        let field = self.0[usize::from(cell)];
        W::placed((value - field.first) << field.shift, field.byte)
    }

    pub(crate) fn pack(&self, state: &State) -> [u8; u128::BYTES] {
        let (mut bytes, mut byte) = ([0; u128::BYTES], 0);
        for (field, &value) in self.0.iter().zip(&state.0[..]) {
            byte = if field.shift == 0 { 0 } else { byte }
                | ((value - field.first) << field.shift) as u8;
            bytes[field.byte] = byte;
        }
        bytes
    }

    pub(crate) fn unpack<W: Word>(&self, word: W) -> State {
        State::of(self.0.iter().map(|field| field.value(word.byte(field.byte))))
    }

    /// What each content of the byte at `index` says of its cells: `None` if no state has it.
    pub(crate) fn contents(
        &self,
        index: usize,
    ) -> impl Iterator<Item = Option<Vec<(Cell, Value)>>> + '_ {
        let fields: Vec<(Cell, &Field)> =
            (0..).zip(&self.0).filter(|(_, field)| field.byte == index).collect();
        let used: u32 = fields.iter().map(|(_, field)| field.width).sum();
        (0..256).map(move |byte: usize| {
            let fact = |&(cell, field): &(Cell, &Field)| {
                Some((cell, field.value(byte)))
                    .filter(|&(_, value)| value - field.first < field.count)
            };
            fields.iter().map(fact).collect::<Option<_>>().filter(|_| byte >> used == 0)
        })
    }
}

impl Field {
    fn value(&self, byte: usize) -> Value {
        self.first + (byte >> self.shift & ((1 << self.width) - 1)) as Value
    }
}

/// The place of a byte, and an entry for each of its contents.
type ByteTable<T> = (usize, [T; 256]);

/// A map on packed states that treats each cell on its own.
pub(crate) struct ByteMap<W> {
    /// The bytes that matter, each with what its content flips in the state.
    flips: Vec<ByteTable<W>>,
}

impl<W: Word> ByteMap<W> {
    /// `image` tells where a cell's value goes, and what it becomes.
    pub(crate) fn new(packing: &Packing, image: impl Fn(Cell, Value) -> (Cell, Value)) -> Self {
        let flip = |flip: W, (cell, value): (Cell, Value)| {
            let (to, new) = image(cell, value);
            flip ^ packing.field(cell, value) ^ packing.field(to, new)
        };
        let tables = (0..packing.bytes().max(UNROLLED)).map(|index| {
            let mut table = [W::zero(); 256];
            for (entry, facts) in table.iter_mut().zip(packing.contents(index)) {
                *entry = facts.into_iter().flatten().fold(W::zero(), flip);
            }
            (index, table)
        });
        Self {
            flips: tables
                .filter(|(_, table)| {
                    W::BYTES == UNROLLED || table.iter().any(|flip| !flip.is_zero())
                })
                .collect(),
        }
    }

    #[inline(always)]
    pub(crate) fn apply(&self, state: W) -> W {
        if let Some(flips) = self.flips.first_chunk::<UNROLLED>().filter(|_| W::BYTES == UNROLLED) {
            return (0..UNROLLED)
                .fold(state, |image, index| image ^ flips[index].1[state.byte(index)]);
        }
        self.flips.iter().fold(state, |image, (index, table)| image ^ table[state.byte(*index)])
    }
}

/// A list of actions on packed states.
pub(crate) struct PackedMoves<W> {
    maps: Vec<ByteMap<W>>,
    /// For each 64 actions, all of their bits, and the bits that the content of a byte permits.
    guards: Vec<(u64, Vec<ByteTable<u64>>)>,
}

impl<W: Word> PackedMoves<W> {
    pub(crate) fn new(packing: &Packing, rules: &Rules, actions: &[Action]) -> Self {
        let departures: Vec<_> =
            actions.iter().map(|action| action.departures(rules.cells())).collect();
        let image = |action: usize, cell: Cell, value: Value| {
            let step = departures[action][usize::from(cell)];
            (step.to, rules.values.twisted(value, step.twist))
        };
        let permits =
            |action: usize, &(cell, value): &(Cell, Value)| actions[action].permits(cell, value);
        let guard = |first: usize| {
            let group = first..actions.len().min(first + 64);
            let all = u64::MAX >> (64 - group.len());
            let tables = (0..packing.bytes()).filter(|_| !rules.is_group()).map(|index| {
                let mut table = [all; 256];
                for (entry, facts) in table.iter_mut().zip(packing.contents(index)) {
                    let facts = facts.unwrap_or_default();
                    let barred = group
                        .clone()
                        .filter(|&action| !facts.iter().all(|fact| permits(action, fact)));
                    barred.for_each(|action| *entry ^= 1 << (action - first));
                }
                (index, table)
            });
            (all, tables.filter(|(_, table)| table.iter().any(|&bits| bits != all)).collect())
        };
        Self {
            maps: (0..actions.len())
                .map(|action| ByteMap::new(packing, |cell, value| image(action, cell, value)))
                .collect(),
            guards: (0..actions.len()).step_by(64).map(guard).collect(),
        }
    }

    /// Whether `test` holds for the result of some action that may be played.
    #[inline(always)]
    pub(crate) fn any(&self, state: W, mut test: impl FnMut(W) -> bool) -> bool {
        for ((all, tables), maps) in self.guards.iter().zip(self.maps.chunks(64)) {
            let permitted =
                tables.iter().fold(*all, |bits, (index, table)| bits & table[state.byte(*index)]);
            for action in ones(permitted) {
                if test(maps[action].apply(state)) {
                    return true;
                }
            }
        }
        false
    }
}
