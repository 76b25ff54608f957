//! States packed into one integer, and actions as a table for each of its bytes.

use num_traits::{AsPrimitive, PrimInt};

use super::fields::Field;
use crate::definition::{Action, Cell, Value};
use crate::reduce::{ReducedRules, ReducedState, Reduction};
use crate::support::cpu::ones;

/// In an integer of this many bytes, looking all of them up is quicker than choosing among them.
pub(super) const UNROLLED: usize = 4;

/// An integer that holds a packed state.
pub(crate) trait PackedState: PrimInt + AsPrimitive<u8> + Send + Sync + 'static {
    const BYTES: usize = size_of::<Self>();

    #[inline(always)]
    fn byte(self, index: usize) -> usize {
        usize::from((self >> (8 * index)).as_())
    }

    /// `bits`, starting at the byte `index`.
    fn placed(bits: u16, index: usize) -> Self;
}

macro_rules! packed_state {
    ($($integer:ty),*) => {$(
        impl PackedState for $integer {
            #[inline(always)]
            fn placed(bits: u16, index: usize) -> Self {
                <$integer as From<u16>>::from(bits) << (8 * index)
            }
        }
    )*};
}
packed_state!(u32, u64, u128);

/// What the content of a byte says: the value of each of its cells.
pub(super) type ByteFacts = Vec<(Cell, Value)>;

/// A field for each cell. None crosses from one byte into the next.
pub(crate) struct BytePacking {
    fields: Vec<Field>,
}

impl BytePacking {
    /// `None` if a state needs more than 128 bits, or a cell more than 8.
    pub(crate) fn of(reduction: &Reduction) -> Option<Self> {
        let fields = Field::lay_out(reduction, u8::BITS, 0);
        let fits = Field::units(&fields) <= u128::BYTES
            && fields.iter().all(|field| field.width <= u8::BITS);
        fits.then_some(Self { fields })
    }

    pub(crate) fn bytes(&self) -> usize {
        Field::units(&self.fields)
    }

    /// The memory of the tables that play so many actions, forwards and backwards.
    pub(crate) fn move_table_bytes(&self, actions: usize) -> u64 {
        let entry = self.bytes().next_power_of_two().max(UNROLLED);
        (2 * actions * self.bytes() * 256 * entry) as u64
    }

    fn placed<W: PackedState>(&self, cell: Cell, value: Value) -> W {
        let field = self.fields[usize::from(cell)];
        W::placed(field.bits(value) as u16, field.unit)
    }

    pub(super) fn pack(&self, state: &ReducedState) -> [u8; u128::BYTES] {
        let mut bytes = [0; u128::BYTES];
        // The byte in the making stays in a register, where reading it back from memory would wait.
        let mut byte = 0;
        for (field, &value) in self.fields.iter().zip(&state.0[..]) {
            byte = if field.shift == 0 { 0 } else { byte } | field.bits(value) as u8;
            bytes[field.unit] = byte;
        }
        bytes
    }

    pub(crate) fn unpack<W: PackedState>(&self, packed: W) -> ReducedState {
        ReducedState::of(
            self.fields.iter().map(|field| field.value(packed.byte(field.unit) as u64)),
        )
    }

    /// What each content of the byte at `index` says: `None` if no state has it.
    pub(super) fn contents(&self, index: usize) -> Vec<Option<ByteFacts>> {
        let fields: Vec<(Cell, &Field)> =
            (0..).zip(&self.fields).filter(|(_, field)| field.unit == index).collect();
        let used: u32 = fields.iter().map(|(_, field)| field.width).sum();
        let mut contents = vec![None; 256];
        for (byte, content) in (0..1 << used).zip(&mut contents) {
            if fields.iter().all(|(_, field)| field.value(byte) - field.first < field.count) {
                *content =
                    Some(fields.iter().map(|&(cell, field)| (cell, field.value(byte))).collect());
            }
        }
        contents
    }
}

/// An entry for each content of one byte.
struct ByteTable<T> {
    index: usize,
    entries: [T; 256],
}

/// A map on packed states that treats each cell on its own.
pub(crate) struct ByteMap<W> {
    /// The bytes that matter, each with the bits that its content flips in the state.
    flips: Vec<ByteTable<W>>,
}

impl<W: PackedState> ByteMap<W> {
    /// `image` tells where a cell's value goes, and what it becomes.
    pub(crate) fn new(packing: &BytePacking, image: impl Fn(Cell, Value) -> (Cell, Value)) -> Self {
        let mut flips = Vec::new();
        for index in 0..packing.bytes().max(UNROLLED) {
            let mut entries = [W::zero(); 256];
            for (entry, facts) in entries.iter_mut().zip(packing.contents(index)) {
                for (cell, value) in facts.unwrap_or_default() {
                    let (to, new) = image(cell, value);
                    *entry = *entry ^ packing.placed(cell, value) ^ packing.placed(to, new);
                }
            }
            if W::BYTES == UNROLLED || entries.iter().any(|flip| !flip.is_zero()) {
                flips.push(ByteTable { index, entries });
            }
        }
        Self { flips }
    }

    #[inline(always)]
    pub(crate) fn apply(&self, state: W) -> W {
        let mut image = state;
        if W::BYTES == UNROLLED
            && let Some(flips) = self.flips.first_chunk::<UNROLLED>()
        {
            for (index, table) in flips.iter().enumerate() {
                image = image ^ table.entries[state.byte(index)];
            }
        } else {
            for table in &self.flips {
                image = image ^ table.entries[state.byte(table.index)];
            }
        }
        image
    }
}

/// The conditions of up to 64 actions, with a bit for each action.
struct Guard {
    all: u64,
    /// The bytes that matter, each with the actions that its content permits.
    tables: Vec<ByteTable<u64>>,
}

impl Guard {
    fn new(packing: &BytePacking, actions: &[Action]) -> Self {
        let all = u64::MAX >> (64 - actions.len());
        let mut tables = Vec::new();
        if actions.iter().all(|action| action.conditions().is_empty()) {
            return Self { all, tables };
        }
        for index in 0..packing.bytes() {
            let mut entries = [all; 256];
            for (entry, facts) in entries.iter_mut().zip(packing.contents(index)) {
                let facts = facts.unwrap_or_default();
                for (bit, action) in actions.iter().enumerate() {
                    if !facts.iter().all(|&(cell, value)| action.permits(cell, value)) {
                        *entry ^= 1 << bit;
                    }
                }
            }
            if entries != [all; 256] {
                tables.push(ByteTable { index, entries });
            }
        }
        Self { all, tables }
    }

    #[inline(always)]
    fn permitted<W: PackedState>(&self, state: W) -> u64 {
        let tables = self.tables.iter();
        tables.fold(self.all, |bits, table| bits & table.entries[state.byte(table.index)])
    }
}

/// A list of actions on packed states.
pub(crate) struct PackedMoves<W> {
    maps: Vec<ByteMap<W>>,
    guards: Vec<Guard>,
}

impl<W: PackedState> PackedMoves<W> {
    pub(crate) fn new(packing: &BytePacking, rules: &ReducedRules, actions: &[Action]) -> Self {
        let mut maps = Vec::new();
        for action in actions {
            let departures = action.departures(rules.cells());
            maps.push(ByteMap::new(packing, |cell, value| {
                let step = departures[usize::from(cell)];
                (step.to, rules.values.twisted(value, step.twist))
            }));
        }
        let guards = actions.chunks(64).map(|actions| Guard::new(packing, actions)).collect();
        Self { maps, guards }
    }

    /// The result of an action that is known to be legal.
    #[inline(always)]
    pub(super) fn play(&self, action: u32, state: W) -> W {
        self.maps[action as usize].apply(state)
    }

    /// Whether `test` holds for the result of some action that may be played.
    #[inline(always)]
    pub(crate) fn any(&self, state: W, mut test: impl FnMut(W) -> bool) -> bool {
        self.any_numbered(
            state,
            #[inline(always)]
            |_, next| test(next),
        )
    }

    /// The same, where `test` also gets the action's place in the list.
    #[inline(always)]
    pub(super) fn any_numbered(&self, state: W, mut test: impl FnMut(u32, W) -> bool) -> bool {
        for (chunk, (guard, maps)) in self.guards.iter().zip(self.maps.chunks(64)).enumerate() {
            for action in ones(guard.permitted(state)) {
                if test((64 * chunk + action) as u32, maps[action].apply(state)) {
                    return true;
                }
            }
        }
        false
    }
}
