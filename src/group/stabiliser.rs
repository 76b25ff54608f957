//! The stabiliser of a set of points, by Schreier's lemma.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::chain::Group;
use super::permutation::{compose, identity, invert};

/// The images of a set of points under a group, numbered breadth first from the set itself.
pub(crate) struct SetOrbit {
    /// For each image, the number of its own image under each generator.
    edges: Vec<Vec<usize>>,
}

impl SetOrbit {
    /// Computes the orbit of a sorted `set`. Returns `None` if it has more than `limit` images.
    pub(crate) fn of(set: &[u16], group: &Group, limit: usize) -> Option<Self> {
        let mut images: IndexSet<Vec<u16>, FxBuildHasher> = IndexSet::from_iter([set.to_vec()]);
        let mut edges = Vec::new();
        while edges.len() < images.len() {
            let mut row = Vec::new();
            for generator in group.generators() {
                let mut image = compose(generator, &images[edges.len()]);
                image.sort_unstable();
                row.push(images.insert_full(image).0);
            }
            edges.push(row);
            if images.len() > limit {
                return None;
            }
        }
        Some(Self { edges })
    }

    /// The number of images, which is the index of the stabiliser.
    pub(crate) fn len(&self) -> usize {
        self.edges.len()
    }

    /// The subgroup of `group` that maps the set to itself.
    ///
    /// Each edge to an image already seen closes a loop, and those loops generate the subgroup.
    pub(crate) fn stabiliser(&self, group: &Group) -> Group {
        let order = group.order() / self.len();
        let mut stabiliser = Group::trivial(group.degree());
        // For each image seen, a member that takes the set there.
        let mut transversal = vec![identity(group.degree())];
        for (from, row) in self.edges.iter().enumerate() {
            for (generator, &to) in group.generators().iter().zip(row) {
                let product = compose(generator, &transversal[from]);
                if to == transversal.len() {
                    transversal.push(product);
                    continue;
                }
                stabiliser.add(compose(&invert(&transversal[to]), &product));
                if stabiliser.order() == order {
                    return stabiliser;
                }
            }
        }
        stabiliser
    }
}

#[test]
fn two_of_five_points_are_kept_by_twelve_permutations() {
    let group = Group::generated_by(5, [vec![1, 2, 3, 4, 0], vec![1, 0, 2, 3, 4]]);
    let orbit = SetOrbit::of(&[1, 3], &group, 10).unwrap();
    let stabiliser = orbit.stabiliser(&group);
    assert_eq!((orbit.len(), stabiliser.order()), (10, 12_u8.into()));
    assert!(stabiliser.contains(&[2, 3, 0, 1, 4]) && !stabiliser.contains(&[1, 0, 2, 3, 4]));
    assert!(SetOrbit::of(&[1, 3], &group, 9).is_none());
}
