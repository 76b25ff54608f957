//! Union-find, for the orbits of a set of maps and for the components of a graph.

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

    pub(crate) fn len(&self) -> usize {
        self.parents.len()
    }

    /// Adds the next number, in a class of its own.
    pub(crate) fn push(&mut self) {
        self.parents.push(self.parents.len() as u32);
    }

    pub(crate) fn clear(&mut self) {
        self.parents.clear();
    }

    #[inline]
    pub(crate) fn least(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            let grandparent = self.parents[self.parents[member] as usize];
            self.parents[member] = grandparent;
            member = grandparent as usize;
        }
        member
    }

    /// Joins two classes, and returns the least member of the result.
    pub(crate) fn join(&mut self, a: usize, b: usize) -> usize {
        let a = self.least(a);
        let b = self.least(b);
        self.parents[a.max(b)] = a.min(b) as u32;
        a.min(b)
    }

    /// Numbers the classes in the order of their least members. Returns each member's class, and the
    /// number of classes. This is done in place, so only [`clear`](Self::clear) may follow.
    pub(crate) fn number_classes(&mut self) -> (&[u32], usize) {
        let mut count = 0;
        // A parent is lower than its child, so the parent has its number by then.
        for member in 0..self.parents.len() {
            let parent = self.parents[member] as usize;
            self.parents[member] = if parent == member { count } else { self.parents[parent] };
            count += u32::from(parent == member);
        }
        (&self.parents, count as usize)
    }

    /// The classes, in the order of their least members.
    pub(crate) fn classes(mut self) -> Vec<Vec<usize>> {
        let (numbers, count) = self.number_classes();
        let mut classes = vec![Vec::new(); count];
        for (member, &class) in numbers.iter().enumerate() {
            classes[class as usize].push(member);
        }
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
