use super::{Compilation, Puzzle};
use crate::support::handle::Handle;

/// A counter on a ring of ten places, which has a mirror and no packing.
struct Ring;

impl Puzzle for Ring {
    type State = u8;
    type Move = u8;

    fn goals(&self) -> Vec<u8> {
        vec![0]
    }

    fn successors(&self, &place: &u8) -> Vec<(u8, u8)> {
        [1, 9].map(|step| (step, (place + step) % 10)).into()
    }

    fn each_symmetric(&self, &place: &u8, visit: &mut dyn FnMut(u8)) {
        visit((10 - place) % 10);
    }
}

#[test]
fn listing_an_orbit_interns_only_its_least_state() {
    let Compilation { compiled, translator } = Compilation::of_methods(Handle::new(&Ring));
    let graph = &compiled.graph;
    let orbit = graph.orbit(&translator.graph_state(&3));
    assert_eq!(translator.known_state(&7).as_ref(), orbit.last());
    let places: Vec<u8> = orbit.iter().map(|state| translator.own_state(state.clone())).collect();
    assert_eq!(places, [3, 7]);
    assert_eq!(graph.interner().unwrap().keys().concat().len(), 2, "the goal and the least state");

    // A search that does not go by orbits asks for an image's key, and gets the same state back.
    assert_eq!(graph.state(&graph.key(&orbit[1]).unwrap()), orbit[1]);
}
