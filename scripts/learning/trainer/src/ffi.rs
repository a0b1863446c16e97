//! The functions that `scripts/learning/native.py` declares. All of the crate's `unsafe` is here.
//!
//! The caller passes only handles that it got from here and has not freed, and buffers that it
//! owns, with their true lengths. A function that can fail returns null, or else the cause as a
//! string that lasts until the thread's next failure.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::{ptr, slice};

use anyhow::Result;
use pseudotonga::BoardSize;
use pseudotonga::training;

use crate::dataset::{Dataset, Split};
use crate::record::CANDIDATES;
use crate::round;
use crate::row::{ALL_SLOTS, input_bytes};
use crate::rules::Rules;
use crate::sparse::{Pass, Program};

/// A NumPy array or a tensor, as its address and its number of elements.
#[repr(C)]
struct Buffer<T> {
    start: *mut T,
    length: usize,
}

impl<T> Buffer<T> {
    fn slice(&mut self) -> &mut [T] {
        // An empty tensor has no address.
        if self.length == 0 {
            return &mut [];
        }
        // SAFETY: the caller lends this memory for the call, as the module's comment says.
        unsafe { slice::from_raw_parts_mut(self.start, self.length) }
    }
}

fn failure(result: Result<()>) -> *const c_char {
    thread_local! {
        static CAUSE: RefCell<CString> = RefCell::default();
    }
    let Err(error) = result else {
        return ptr::null();
    };
    CAUSE.set(CString::new(format!("{error:#}")).unwrap_or_default());
    CAUSE.with_borrow(|cause| cause.as_ptr())
}

fn size(side: usize) -> BoardSize {
    BoardSize::new(side).expect("the recipe's sizes were checked")
}

/// One of the numbers of the network's shape, by its name in Rust, or else 0.
#[unsafe(no_mangle)]
extern "C" fn constant(name: *const c_char) -> usize {
    // SAFETY: the caller lends a string that ends in a zero byte.
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"ACTIVATION_BITS" => training::ACTIVATION_BITS as usize,
        b"ALL_SLOTS" => ALL_SLOTS,
        b"CANDIDATES" => CANDIDATES,
        b"CELL_FEATURES" => training::CELL_FEATURES,
        b"CHANNELS" => training::CHANNELS,
        b"CLUSTER_FEATURES" => training::CLUSTER_FEATURES,
        b"CLUSTER_SLOTS" => training::CLUSTER_SLOTS,
        b"CONTEXT_FEATURES" => training::CONTEXT_FEATURES,
        b"FEATURE_ONE" => training::FEATURE_ONE.into(),
        b"MAX_BLOCKS" => training::MAX_BLOCKS,
        b"NARROWING_BITS" => training::NARROWING_BITS as usize,
        b"POOLING_BITS" => training::POOLING_BITS as usize,
        b"READOUT_BITS" => training::READOUT_BITS as usize,
        b"SERVER_STYLES" => training::SERVER_STYLES,
        b"SHALLOW_STYLES" => training::SHALLOW_STYLES,
        b"TAPS" => training::TAPS,
        b"WEIGHT_BITS" => training::WEIGHT_BITS as usize,
        _ => 0,
    }
}

#[unsafe(no_mangle)]
extern "C" fn row_length(side: usize) -> usize {
    input_bytes(size(side))
}

/// Hands the file of the games to `receive`.
#[unsafe(no_mangle)]
extern "C" fn games_play(
    side: usize,
    mut numbers: Buffer<u32>,
    seed: u64,
    rules: &Rules,
    mut weights: Buffer<u8>,
    mut earlier: Buffer<u8>,
    receive: extern "C" fn(*const u8, usize),
) -> *const c_char {
    let games = (size(side), &*numbers.slice(), seed);
    let file = round::play(games, *rules, weights.slice(), earlier.slice());
    failure(file.map(|file| receive(file.as_ptr(), file.len())))
}

#[unsafe(no_mangle)]
extern "C" fn games_margins(mut file: Buffer<u8>, mut margins: Buffer<f32>) -> *const c_char {
    failure(round::margins(file.slice()).map(|found| margins.slice().copy_from_slice(&found)))
}

#[unsafe(no_mangle)]
extern "C" fn games_review(
    mut file: Buffer<u8>,
    mut weights: Buffer<u8>,
    mut inputs: Buffer<u8>,
    mut answers: Buffer<f32>,
) -> *const c_char {
    failure(round::review(
        file.slice(),
        weights.slice(),
        inputs.slice(),
        answers.slice(),
    ))
}

#[unsafe(no_mangle)]
extern "C" fn dataset_new(side: usize) -> Box<Dataset> {
    Box::new(Dataset::new(size(side)))
}

#[unsafe(no_mangle)]
extern "C" fn dataset_free(_: Box<Dataset>) {}

#[unsafe(no_mangle)]
extern "C" fn dataset_add(dataset: &mut Dataset, mut file: Buffer<u8>) -> *const c_char {
    failure(dataset.add(file.slice()))
}

#[unsafe(no_mangle)]
extern "C" fn dataset_sample(
    dataset: &Dataset,
    validation: bool,
    seed: u64,
    mut inputs: Buffer<u8>,
    mut targets: Buffer<f32>,
) -> *const c_char {
    let split = if validation {
        Split::Validation
    } else {
        Split::Training
    };
    failure(dataset.sample(split, seed, inputs.slice(), targets.slice()))
}

#[unsafe(no_mangle)]
extern "C" fn pass_new(
    side: usize,
    mut kinds: Buffer<u32>,
    mut steps: Buffer<u32>,
    mut weights: Buffer<f32>,
    mut inputs: Buffer<u8>,
    is_narrow: bool,
) -> Box<Pass> {
    let program = Program::new(kinds.slice(), steps.slice(), weights.slice());
    Box::new(Pass::new(size(side), program, inputs.slice(), is_narrow))
}

#[unsafe(no_mangle)]
extern "C" fn pass_free(_: Box<Pass>) {}

#[unsafe(no_mangle)]
extern "C" fn pass_read(pass: &Pass, mut values: Buffer<f32>, mut cells: Buffer<f32>) {
    pass.read(values.slice(), cells.slice().as_chunks_mut().0);
}

#[unsafe(no_mangle)]
extern "C" fn pass_differentiate(
    pass: &Pass,
    mut values: Buffer<f32>,
    mut cells: Buffer<f32>,
    mut weights: Buffer<f32>,
) {
    pass.differentiate(values.slice(), cells.slice().as_chunks().0, weights.slice());
}
