//! Sorts that are quick to compile. Each use of the standard library's adds a third of a second
//! to the build of a submission.

use std::cmp::Ordering;

/// The one use of the standard library's sort.
#[inline(never)]
pub fn sort_words(words: &mut [i64]) {
    words.sort_unstable();
}

/// A stable sort for long lists.
pub fn sort_long<T: Copy>(items: &mut [T], key: impl Fn(&T) -> i32) {
    let (old, mut words) = (items.to_vec(), vec![0; items.len()]);
    for (place, word) in words.iter_mut().enumerate() {
        *word = i64::from(key(&old[place])) << 32 | place as i64;
    }
    sort_words(&mut words);
    for (item, word) in items.iter_mut().zip(words) {
        *item = old[word as u32 as usize];
    }
}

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
    fn all_agree_with_a_stable_sort() {
        let mut random = SplitMix::new(1);
        let by_key = |a: &(usize, usize), b: &(usize, usize)| a.0.cmp(&b.0);
        for length in 0..40 {
            let items: Vec<_> = (0..length).map(|at| (random.below(8), at)).collect();
            let (mut expected, mut all) = (items.clone(), items.clone());
            expected.sort_by(by_key);
            sort_short(&mut all, by_key);
            assert_eq!(all, expected);
            let mut long = items.clone();
            sort_long(&mut long, |item| item.0 as i32 - 4);
            assert_eq!(long, expected);
            for count in 0..length + 2 {
                let mut first = items.clone();
                keep_first(&mut first, count, by_key);
                assert_eq!(first, expected[..count.min(length)]);
            }
        }
    }
}
