//! States packed into one integer, and actions as a table for each of its bytes.

use super::bit_shuffle::BitShuffle;
use super::fields::Field;
use super::packed_state::{PackedState, UNROLLED};
use crate::definition::{Action, Cell, Value};
use crate::reduce::{ReducedRules, ReducedState, Reduction};
use crate::support::cpu::ones;

/// The cells that one byte of a packed state holds, each with its value.
pub(crate) type ByteFacts = Vec<(Cell, Value)>;

/// The layout of a packed state: a bit field for each cell. No field crosses a byte boundary.
pub(crate) struct BytePacking {
    fields: Vec<Field>,
}

impl BytePacking {
    /// Lays out the cells. Returns `None` if a state needs over 128 bits, or a cell over 8.
    pub(crate) fn of(reduction: &Reduction) -> Option<Self> {
        let fields = Field::lay_out(reduction, u8::BITS, 0);
        let fits = Field::units(&fields) <= u128::BYTES
            && fields.iter().all(|field| field.width <= u8::BITS);
        fits.then_some(Self { fields })
    }

    pub(crate) fn bytes(&self) -> usize {
        Field::units(&self.fields)
    }

    /// The memory of the tables that play this many actions, forwards and backwards.
    pub(crate) fn move_table_bytes(&self, actions: usize) -> u64 {
        let entry = self.bytes().next_power_of_two().max(UNROLLED);
        (2 * actions * self.bytes() * 256 * entry) as u64
    }

    fn placed<W: PackedState>(&self, cell: Cell, value: Value) -> W {
        let field = self.fields[usize::from(cell)];
        W::placed(field.bits(value) as u16, field.unit)
    }

    pub(crate) fn pack(&self, state: &ReducedState) -> [u8; u128::BYTES] {
        let mut bytes = [0; u128::BYTES];
        // Keep the current byte in a register, since reading it back from memory would stall.
        let mut byte = 0;
        for (field, &value) in self.fields.iter().zip(&state.0[..]) {
            byte = if field.shift == 0 { 0 } else { byte } | field.bits(value) as u8;
            bytes[field.unit] = byte;
        }
        bytes
    }

    pub(crate) fn packed<W: PackedState>(&self, state: &ReducedState) -> W {
        W::of_words(&bytemuck::cast::<_, [u64; 2]>(self.pack(state)))
    }

    /// Packs the values that an action needs in the cells it changes, with all other bits 0. The
    /// action must be *pinned*: its conditions fix the value of each of those cells.
    pub(crate) fn pinned_cells<W: PackedState>(&self, action: &Action) -> W {
        action.steps().iter().fold(W::zero(), |bits, step| {
            bits | self.placed(step.from, action.needed_in(step.from).expect("it is pinned"))
        })
    }

    pub(crate) fn unpack<W: PackedState>(&self, packed: W) -> ReducedState {
        ReducedState::of(
            self.fields.iter().map(|field| field.value(packed.byte(field.unit) as u64)),
        )
    }

    /// Returns the source and target position of each bit, if the map `image` only moves bits.
    fn ways_of_bits(
        &self,
        image: impl Fn(Cell, Value) -> (Cell, Value),
    ) -> Option<Vec<(u32, u32)>> {
        let mut ways = Vec::new();
        for (cell, field) in (0..).zip(&self.fields) {
            let to = image(cell, field.first).0;
            let target = &self.fields[usize::from(to)];
            let keeps = |offset| image(cell, field.first + offset) == (to, target.first + offset);
            if !(0..field.count).all(keeps) {
                return None;
            }
            let place = |field: &Field| u8::BITS * field.unit as u32 + field.shift;
            ways.extend((0..field.width).map(|bit| (place(field) + bit, place(target) + bit)));
        }
        Some(ways)
    }

    /// Decodes all 256 values of the byte at `index`. An entry is `None` if no state has that byte.
    pub(crate) fn contents(&self, index: usize) -> Vec<Option<ByteFacts>> {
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

/// A table with an entry for each value of the state's byte at `index`.
struct ByteTable<T> {
    index: usize,
    entries: [T; 256],
}

/// A map on packed states that treats each cell on its own.
pub(crate) struct ByteMap<W> {
    /// A table for each byte that the map reads, giving the bits of the state to flip.
    flips: Vec<ByteTable<W>>,
    /// The map as bit rotations, if those are quicker than the tables for many states.
    shuffle: Option<BitShuffle<W>>,
}

impl<W: PackedState> ByteMap<W> {
    /// Builds the tables from `image`, which tells where a cell's value goes and what it becomes.
    pub(crate) fn new(packing: &BytePacking, image: impl Fn(Cell, Value) -> (Cell, Value)) -> Self {
        let bytes = packing.bytes().max(UNROLLED);
        let mut flips = Vec::with_capacity(bytes);
        for index in 0..bytes {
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
        flips.shrink_to_fit();
        Self { flips, shuffle: packing.ways_of_bits(image).and_then(BitShuffle::new) }
    }

    /// Lists each byte that the map reads, with its table of bits to flip. An integer of
    /// [`UNROLLED`] bytes has a table for every byte, even a byte that the packing leaves unused.
    pub(crate) fn tables(&self) -> impl Iterator<Item = (usize, &[W; 256])> {
        self.flips.iter().map(|table| (table.index, &table.entries))
    }

    /// Appends the image of each state.
    #[inline(always)]
    pub(crate) fn apply_all(&self, states: &[W], images: &mut Vec<W>) {
        if let Some(shuffle) = &self.shuffle {
            return shuffle.apply_all(states, images);
        }
        if W::BYTES == UNROLLED {
            return images.extend(states.iter().map(|&state| self.apply(state)));
        }
        let first = images.len();
        images.extend_from_slice(states);
        for pair in self.flips.chunks(2) {
            let own = images[first..].iter_mut().zip(states);
            let flip = |table: &ByteTable<W>, state: W| table.entries[state.byte(table.index)];
            match pair {
                [one, other] => own.for_each(|(image, &state)| {
                    *image = *image ^ flip(one, state) ^ flip(other, state)
                }),
                _ => own.for_each(|(image, &state)| *image = *image ^ flip(&pair[0], state)),
            }
        }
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
    /// A table for each byte that a condition reads, giving the actions that the byte permits.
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

/// What each action of a list does to a packed state.
enum Effects<W> {
    /// Each action flips the same bits wherever it can be played, as a peg's jump does.
    Fixed(Vec<W>),
    Mapped(Vec<ByteMap<W>>),
}

/// A list of actions on packed states.
pub(crate) struct PackedMoves<W> {
    effects: Effects<W>,
    guards: Vec<Guard>,
}

impl<W: PackedState> PackedMoves<W> {
    /// An upper bound on the memory of the tables for these actions.
    pub(crate) fn table_bytes(packing: &BytePacking, actions: &[Action]) -> u64 {
        let guards = actions.len().div_ceil(64) * packing.bytes() * size_of::<ByteTable<u64>>();
        if actions.iter().all(Action::is_pinned) {
            return guards as u64;
        }
        let bytes_read = actions.iter().map(|action| action.steps().len().min(packing.bytes()));
        (guards + bytes_read.sum::<usize>() * 256 * W::BYTES) as u64
    }

    pub(crate) fn new(packing: &BytePacking, rules: &ReducedRules, actions: &[Action]) -> Self {
        let guards = actions.chunks(64).map(|actions| Guard::new(packing, actions)).collect();
        if actions.iter().all(Action::is_pinned) {
            let flips = actions.iter().map(|action| Self::fixed_flip(packing, rules, action));
            return Self { effects: Effects::Fixed(flips.collect()), guards };
        }
        let mut maps = Vec::new();
        for action in actions {
            let departures = action.departures(rules.cells());
            maps.push(ByteMap::new(packing, |cell, value| {
                let step = departures[usize::from(cell)];
                (step.to, rules.values.twisted(value, step.twist))
            }));
        }
        Self { effects: Effects::Mapped(maps), guards }
    }

    fn fixed_flip(packing: &BytePacking, rules: &ReducedRules, action: &Action) -> W {
        let mut flip = W::zero();
        for step in action.steps() {
            let value = action.needed_in(step.from).expect("the action is pinned");
            let arriving = rules.values.twisted(value, step.twist);
            flip = flip ^ packing.placed(step.from, value) ^ packing.placed(step.to, arriving);
        }
        flip
    }

    /// The result of an action that is known to be legal.
    #[inline(always)]
    pub(crate) fn play(&self, action: u32, state: W) -> W {
        match &self.effects {
            Effects::Fixed(flips) => state ^ flips[action as usize],
            Effects::Mapped(maps) => maps[action as usize].apply(state),
        }
    }

    /// The map of each action, if every action may be played on every state.
    pub(crate) fn unconditional(&self) -> Option<&[ByteMap<W>]> {
        match &self.effects {
            Effects::Mapped(maps) if self.guards.iter().all(|guard| guard.tables.is_empty()) => {
                Some(maps)
            }
            _ => None,
        }
    }

    /// The number of actions.
    pub(crate) fn len(&self) -> usize {
        match &self.effects {
            Effects::Fixed(flips) => flips.len(),
            Effects::Mapped(maps) => maps.len(),
        }
    }

    /// Visits the index of each action that may be played on `state`.
    #[inline(always)]
    pub(crate) fn each_playable(&self, state: W, mut visit: impl FnMut(u32)) {
        // The end of a loop over bits is hard to predict, so one loop serves two guards.
        for (pair, guards) in self.guards.chunks(2).enumerate() {
            let Some(second) = guards.get(1) else {
                return ones(guards[0].permitted(state))
                    .for_each(|bit| visit((128 * pair + bit) as u32));
            };
            let both =
                u128::from(second.permitted(state)) << 64 | u128::from(guards[0].permitted(state));
            for bit in ones(both) {
                visit((128 * pair + bit) as u32);
            }
        }
    }

    /// Visits the result of each action that may be played on `state`.
    #[inline(always)]
    pub(crate) fn each(&self, state: W, mut visit: impl FnMut(W)) {
        self.each_playable(
            state,
            #[inline(always)]
            |action| visit(self.play(action, state)),
        );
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

    /// Like [`any`](Self::any), but `test` also gets the index of the action.
    #[inline(always)]
    pub(crate) fn any_numbered(&self, state: W, mut test: impl FnMut(u32, W) -> bool) -> bool {
        for (chunk, guard) in self.guards.iter().enumerate() {
            for bit in ones(guard.permitted(state)) {
                let action = (64 * chunk + bit) as u32;
                if test(action, self.play(action, state)) {
                    return true;
                }
            }
        }
        false
    }
}

/// The patterns that no legal state may match, each as a mask of its cells and their packed values.
pub(crate) struct PackedBars<W>(Vec<(W, W)>);

impl<W: PackedState> PackedBars<W> {
    pub(crate) fn new(packing: &BytePacking, rules: &ReducedRules) -> Self {
        let mut bars = Vec::new();
        for facts in &rules.barred {
            let mut cells = W::zero();
            let mut held = W::zero();
            for &(cell, value) in facts {
                let field = packing.fields[usize::from(cell)];
                cells = cells | W::placed(((1 << field.width) - 1) << field.shift, field.unit);
                held = held | packing.placed(cell, value);
            }
            bars.push((cells, held));
        }
        Self(bars)
    }

    #[inline(always)]
    pub(crate) fn are_none(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub(crate) fn allow(&self, state: W) -> bool {
        self.0.iter().all(|&(cells, held)| state & cells != held)
    }
}
