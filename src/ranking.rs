//! A sort that is quick to compile. Each use of the standard library's adds a third of a second
//! to the build of a submission.

use std::cmp::Ordering;

/// A stable sort by insertion, for short lists.
pub fn sort_short<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    sort_front(items, items.len(), compare);
}

/// Keeps the first `count` items of a stable sort, which should be few.
pub fn keep_first<T>(items: &mut Vec<T>, count: usize, compare: impl Fn(&T, &T) -> Ordering) {
    if count > 0 {
        sort_front(items, count, compare);
    }
    items.truncate(count);
}

fn sort_front<T>(items: &mut [T], count: usize, compare: impl Fn(&T, &T) -> Ordering) {
    for mut at in 1..items.len() {
        let mut place = at.min(count);
        while place > 0 && compare(&items[at], &items[place - 1]).is_lt() {
            place -= 1;
            items.swap(at, place);
            at = place;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::SplitMix;

    #[test]
    fn both_agree_with_a_stable_sort() {
        let mut random = SplitMix::new(1);
        let by_key = |a: &(usize, usize), b: &(usize, usize)| a.0.cmp(&b.0);
        for length in 0..40 {
            let items: Vec<_> = (0..length).map(|at| (random.below(8), at)).collect();
            let (mut expected, mut all) = (items.clone(), items.clone());
            expected.sort_by(by_key);
            sort_short(&mut all, by_key);
            assert_eq!(all, expected);
            for count in 0..length + 2 {
                let mut first = items.clone();
                keep_first(&mut first, count, by_key);
                assert_eq!(first, expected[..count.min(length)]);
            }
        }
    }
}
