//! How several threads share one system: each works on the numbers of some consecutive particles.

use std::ops::Range;

use super::World;

impl World {
    /// How many threads a step is worth.
    pub(crate) fn most_threads(&self) -> usize {
        self.table.most_parts
    }

    /// Only a thread of the pool shares its work, since any other would have to wake the pool each time.
    #[inline(always)]
    pub(super) fn threads(&self) -> usize {
        let most = self.most_threads();
        if most > 1 && rayon::current_thread_index().is_some() { most.min(rayon::current_num_threads()) } else { 1 }
    }

    /// Fills a flat array with `fill`, which is given where a piece of it starts, and that piece.
    #[inline(always)]
    pub(crate) fn fill_in_pieces<R: Send>(&self, flat: &mut [R], fill: impl Fn(usize, &mut [R]) + Sync) {
        match self.threads() {
            1 => fill(0, flat),
            threads => Totals::of(flat, self.count()).share_among(threads, &|part| {
                let starts = (part.first..).step_by(part.count);
                starts.zip(part.axes()).for_each(|(start, piece)| fill(start, piece));
            }),
        }
    }
}

/// The part of a flat array that belongs to some consecutive particles, for forces to add to.
pub(crate) struct Totals<'a, R> {
    /// Empty past the system's dimension.
    axes: [&'a mut [R]; 3],
    dimension: usize,
    first: usize,
    /// The particles of the whole system.
    count: usize,
}

impl<'a, R: Send> Totals<'a, R> {
    /// The whole of an array for `count` particles.
    #[inline(always)]
    pub(super) fn of(mut flat: &'a mut [R], count: usize) -> Self {
        let axes = [(); 3].map(|()| flat.split_off_mut(..count).unwrap_or_default());
        let dimension = axes.iter().filter(|axis| !axis.is_empty()).count();
        Self { axes, dimension, first: 0, count }
    }

    #[inline(always)]
    pub(super) fn particles(&self) -> Range<usize> {
        self.first..self.first + self.axes[0].len()
    }

    /// Cuts it into equal parts, one for each of `threads`, and does `work` on them all at once.
    #[inline(always)]
    pub(super) fn share_among(mut self, threads: usize, work: &(impl Fn(&mut Self) + Sync)) {
        if threads < 2 { work(&mut self) } else { self.share_halves(threads, work) }
    }

    fn share_halves(self, threads: usize, work: &(impl Fn(&mut Self) + Sync)) {
        let len = self.particles().len() * (threads / 2) / threads;
        let [x, y, z] = self.axes.map(|axis| axis.split_at_mut(len.min(axis.len())));
        let lower = Self { axes: [x.0, y.0, z.0], ..self };
        let upper = Self { axes: [x.1, y.1, z.1], first: self.first + len, ..self };
        rayon::join(|| lower.share_among(threads / 2, work), || upper.share_among(threads - threads / 2, work));
    }

    #[inline(always)]
    pub(super) fn axes(&mut self) -> impl Iterator<Item = &mut [R]> {
        self.axes.iter_mut().take(self.dimension).map(|axis| &mut **axis)
    }

    /// These particles' part of another flat array, axis by axis.
    #[inline(always)]
    pub(super) fn part_of<'b, T>(&self, flat: &'b [T]) -> impl Iterator<Item = &'b [T]> + use<'b, T, R> {
        let (particles, count) = (self.particles(), self.count);
        (0..self.dimension).map(move |axis| &flat[axis * count..][particles.clone()])
    }

    /// One particle's totals, axis by axis. There are none if it belongs to another part.
    pub(super) fn of_particle(&mut self, particle: usize) -> impl Iterator<Item = &mut R> {
        let index = particle.checked_sub(self.first);
        self.axes().filter_map(move |axis| axis.get_mut(index?))
    }
}
