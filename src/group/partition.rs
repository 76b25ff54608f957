//! Union-find, used to compute the orbits of a set of maps.

/// Disjoint classes of numbers, each named by its least member.
pub(crate) struct Partition {
    /// A smaller member of each number's class, or the number itself if it is the least.
    parents: Vec<u32>,
}

impl Partition {
    /// Puts each number below `size` in a class of its own.
    pub(crate) fn new(size: usize) -> Self {
        Self { parents: (0..size as u32).collect() }
    }

    pub(crate) fn least(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            let grandparent = self.parents[self.parents[member] as usize];
            self.parents[member] = grandparent;
            member = grandparent as usize;
        }
        member
    }

    pub(crate) fn join(&mut self, a: usize, b: usize) {
        let a = self.least(a);
        let b = self.least(b);
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    /// The classes, in the order of their least members.
    pub(crate) fn classes(mut self) -> Vec<Vec<usize>> {
        let mut classes = vec![Vec::new(); self.parents.len()];
        for member in 0..self.parents.len() {
            classes[self.least(member)].push(member);
        }
        classes.retain(|class| !class.is_empty());
        classes
    }
}

#[test]
fn classes_come_in_the_order_of_their_least_members() {
    let mut partition = Partition::new(6);
    partition.join(5, 3);
    partition.join(4, 0);
    partition.join(3, 1);
    assert_eq!(partition.classes(), [vec![0, 4], vec![1, 3, 5], vec![2]]);
}
