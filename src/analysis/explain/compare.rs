//! Two methods' lines, set side by side.

use std::collections::HashMap;

use super::Line;

/// One row of a comparison: the number of a line of each method, where it has one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pair {
    pub lines: [Option<usize>; 2],
    pub differs: bool,
}

/// Lines that say the same share a row, as many as their order allows, and then lines that work out the same
/// thing. The rest stand alone.
pub(crate) fn side_by_side(left: &[Line], right: &[Line]) -> Vec<Pair> {
    let mut known = HashMap::new();
    let meanings = [left, right].map(|lines| meanings(lines, &mut known));
    let is_private = |line: &Line, others: &[Line]| others.iter().all(|other| other.name != line.name);
    // A name that only one method uses is a mere label: RK4's `a₁` is Euler's `a`.
    let is_relabelled = |a: &Line, b: &Line| a.name == b.name || (is_private(a, right) && is_private(b, left));
    let same = |i: usize, j: usize| {
        left[i].statement() == right[j].statement()
            || (meanings[0][i] == meanings[1][j] && is_relabelled(&left[i], &right[j]))
    };
    let likeness = |i: usize, j: usize| if same(i, j) { 1000 } else { usize::from(left[i].name == right[j].name) };
    // The best total for what is left from `i` and from `j` on.
    let mut common = vec![vec![0_usize; right.len() + 1]; left.len() + 1];
    for i in (0..left.len()).rev() {
        for j in (0..right.len()).rev() {
            common[i][j] = (common[i + 1][j + 1] + likeness(i, j)).max(common[i + 1][j]).max(common[i][j + 1]);
        }
    }
    let mut pairs = Vec::new();
    let mut i = 0;
    let mut j = 0;
    while i < left.len() || j < right.len() {
        let both = i < left.len() && j < right.len();
        let differs = !(both && same(i, j));
        let [take_left, take_right] =
            if both && likeness(i, j) > 0 && common[i + 1][j + 1] + likeness(i, j) == common[i][j] {
                [true, true]
            } else {
                let take_left = i < left.len() && common[i + 1][j] == common[i][j];
                [take_left, !take_left]
            };
        pairs.push(Pair { lines: [take_left.then_some(i), take_right.then_some(j)], differs });
        i += usize::from(take_left);
        j += usize::from(take_right);
    }
    pairs
}

/// A number for each line, which two lines share if they do the same to the step's start, whatever they call the values
/// on the way. `known` holds the numbers that have been given out.
fn meanings(lines: &[Line], known: &mut HashMap<String, usize>) -> Vec<usize> {
    let ends_a_name = |character: char| " +-*/^(),".contains(character);
    let mut named: HashMap<&str, usize> = HashMap::new();
    let mut meanings = Vec::new();
    for line in lines {
        let unnamed = |piece: &str| {
            let name = piece.trim_end_matches(ends_a_name);
            named.get(name).map_or_else(|| piece.to_owned(), |meaning| format!("#{meaning}{}", &piece[name.len()..]))
        };
        let text =
            line.formulas.first().unwrap_or(&line.name).plain.split_inclusive(ends_a_name).map(unnamed).collect();
        let next = known.len();
        let meaning = *known.entry(text).or_insert(next);
        named.insert(&line.name.plain, meaning);
        meanings.push(meaning);
    }
    meanings
}
