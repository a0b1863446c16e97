//! The crate as a Python module. `scripts/learning/library.pyi` gives its types.
//!
//! Arrays are copied in and out, so that other Python threads can run during the work.

use std::path::PathBuf;

use files::{Kind, Output};
use pseudotonga::{BoardSize, Server, training};
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::record::CANDIDATES;
use crate::row::{ALL_SLOTS, input_bytes};
use crate::{Program, Rules, Split};

const CONSTANTS: [(&str, usize); 17] = [
    ("ACTIVATION_BITS", training::ACTIVATION_BITS as usize),
    ("ALL_SLOTS", ALL_SLOTS),
    ("CANDIDATES", CANDIDATES),
    ("CELL_FEATURES", training::CELL_FEATURES),
    ("CHANNELS", training::CHANNELS),
    ("CLUSTER_FEATURES", training::CLUSTER_FEATURES),
    ("CLUSTER_SLOTS", training::CLUSTER_SLOTS),
    ("CONTEXT_FEATURES", training::CONTEXT_FEATURES),
    ("FEATURE_ONE", training::FEATURE_ONE as usize),
    ("MAX_BLOCKS", training::MAX_BLOCKS),
    ("NARROWING_BITS", training::NARROWING_BITS as usize),
    ("POOLING_BITS", training::POOLING_BITS as usize),
    ("READOUT_BITS", training::READOUT_BITS as usize),
    ("SERVER_STYLES", training::SERVER_STYLES),
    ("SHALLOW_STYLES", training::SHALLOW_STYLES),
    ("TAPS", training::TAPS),
    ("WEIGHT_BITS", training::WEIGHT_BITS as usize),
];

#[pymodule]
mod library {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        Dataset, Pass, checked_server, margins, play, read_text, review, row_length, write_whole,
    };

    #[pymodule_init]
    fn add_constants(module: &Bound<'_, PyModule>) -> PyResult<()> {
        (super::CONSTANTS.into_iter()).try_for_each(|(name, value)| module.add(name, value))
    }
}

fn refused(error: impl Into<anyhow::Error>) -> PyErr {
    PyValueError::new_err(format!("{:#}", error.into()))
}

fn size(side: usize) -> PyResult<BoardSize> {
    BoardSize::new(side).ok_or_else(|| PyValueError::new_err(format!("no board has size {side}")))
}

/// A recipe's table of descriptions and their weights, in its order.
pub(crate) fn servers(table: &Bound<'_, PyAny>) -> PyResult<Vec<(Server, usize)>> {
    let entries = table.cast::<PyDict>()?.iter();
    entries
        .map(|(text, weight)| Ok((server(text.extract()?)?, weight.extract()?)))
        .collect()
}

fn server(description: &str) -> PyResult<Server> {
    description.parse().map_err(refused)
}

/// The description as it is, unless the engine refuses it.
#[pyfunction]
fn checked_server(description: &str) -> PyResult<&str> {
    server(description).map(|_| description)
}

#[pyfunction]
fn read_text(path: PathBuf) -> PyResult<String> {
    files::read_text(&path)
        .map_err(|error| PyOSError::new_err(format!("cannot read {}: {error}", path.display())))
}

/// The caller has judged the file that is there, as it can read these kinds and Rust cannot.
#[pyfunction]
fn write_whole(path: PathBuf, contents: &[u8]) -> PyResult<()> {
    let judged = Kind {
        name: "a file of training",
        recognises: |_| true,
    };
    let written = Output::new(&path, judged).and_then(|output| output.write(contents));
    written.map_err(|error| PyOSError::new_err(format!("{:#}", anyhow::Error::from(error))))
}

#[pyfunction]
fn row_length(side: usize) -> PyResult<usize> {
    size(side).map(input_bytes)
}

#[pyfunction]
fn play(
    py: Python<'_>,
    side: usize,
    numbers: Vec<u32>,
    seed: u64,
    rules: Rules,
    weights: &[u8],
) -> PyResult<Vec<u8>> {
    let games = (size(side)?, &numbers[..], seed);
    (py.detach(|| crate::play(games, &rules, weights))).map_err(refused)
}

#[pyfunction]
fn margins(games: &[u8]) -> PyResult<Vec<f32>> {
    crate::margins(games).map(Vec::from).map_err(refused)
}

#[pyfunction]
fn review(
    py: Python<'_>,
    games: &[u8],
    weights: &[u8],
    inputs: PyBuffer<u8>,
    answers: PyBuffer<f32>,
) -> PyResult<()> {
    let (mut rows, mut found) = (inputs.to_vec(py)?, answers.to_vec(py)?);
    crate::review(games, weights, &mut rows, &mut found).map_err(refused)?;
    inputs.copy_from_slice(py, &rows)?;
    answers.copy_from_slice(py, &found)
}

#[pyclass]
struct Dataset(crate::Dataset);

#[pymethods]
impl Dataset {
    #[new]
    fn new(side: usize) -> PyResult<Self> {
        size(side).map(crate::Dataset::new).map(Self)
    }

    fn add(&mut self, py: Python<'_>, games: &[u8]) -> PyResult<()> {
        py.detach(|| self.0.add(games)).map_err(refused)
    }

    fn sample(
        &self,
        py: Python<'_>,
        is_validation: bool,
        seed: u64,
        inputs: PyBuffer<u8>,
        targets: PyBuffer<f32>,
    ) -> PyResult<()> {
        let split = if is_validation {
            Split::Validation
        } else {
            Split::Training
        };
        let mut rows = vec![0; inputs.item_count()];
        let mut lessons = vec![0.0; targets.item_count()];
        (py.detach(|| self.0.sample(split, seed, &mut rows, &mut lessons))).map_err(refused)?;
        inputs.copy_from_slice(py, &rows)?;
        targets.copy_from_slice(py, &lessons)
    }
}

#[pyclass(frozen)]
struct Pass(crate::Pass);

#[pymethods]
impl Pass {
    #[new]
    fn new(
        py: Python<'_>,
        side: usize,
        kinds: Vec<usize>,
        steps: Vec<[usize; 6]>,
        weights: PyBuffer<f32>,
        inputs: PyBuffer<u8>,
        is_narrow: bool,
    ) -> PyResult<Self> {
        let (size, weights, inputs) = (size(side)?, weights.to_vec(py)?, inputs.to_vec(py)?);
        Ok(Self(py.detach(|| {
            let program = Program::new(kinds, &steps, &weights);
            crate::Pass::new(size, program, &inputs, is_narrow)
        })))
    }

    fn read(&self, py: Python<'_>, values: PyBuffer<f32>, cells: PyBuffer<f32>) -> PyResult<()> {
        let (mut of_games, mut of_cells) = (values.to_vec(py)?, cells.to_vec(py)?);
        self.0.read(&mut of_games, of_cells.as_chunks_mut().0);
        values.copy_from_slice(py, &of_games)?;
        cells.copy_from_slice(py, &of_cells)
    }

    fn differentiate(
        &self,
        py: Python<'_>,
        values: PyBuffer<f32>,
        cells: PyBuffer<f32>,
        weights: PyBuffer<f32>,
    ) -> PyResult<()> {
        let (values, cells) = (values.to_vec(py)?, cells.to_vec(py)?);
        let gradients = py.detach(|| self.0.differentiate(&values, cells.as_chunks().0));
        weights.copy_from_slice(py, &gradients)
    }
}
