//! The engine as the web pages use it. The tester links this, and the static site loads it as
//! WebAssembly, so both give the same answers. `../js/types.d.ts` has the other side's types.

mod analysis;
mod novice;
#[cfg(any(test, target_arch = "wasm32"))]
mod opponent;
pub mod play;
mod reading;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use analysis::{Analyst, Query, Report};
pub use novice::Novice;
use pseudotonga::{BoardSize, Cell, Position, Server, Ties};
pub use reading::Reading;

/// The number by which the pages know a cell.
pub fn cell_number(size: BoardSize, cell: Cell) -> usize {
    cell.row() * size.side() + cell.col()
}

/// The cell with that number, if the board has one.
pub fn numbered_cell(size: BoardSize, number: usize) -> Result<Cell, String> {
    let cell = size.cells().nth(number);
    cell.ok_or_else(|| format!("the board has no cell number {number}"))
}

/// The position after the cells with these numbers have been played on a board of that `side`.
fn position_after(side: usize, stones: &[usize]) -> Result<Position, String> {
    let size = BoardSize::new(side).ok_or("a size is from 2 to 16")?;
    let mut position = Position::new(size);
    for &number in stones {
        let cell = numbered_cell(size, number)?;
        position.play(cell).map_err(|error| error.to_string())?;
    }
    Ok(position)
}

/// The server of a description. Unless that says otherwise, it breaks ties at random.
fn read_server(description: &str) -> Result<Server, String> {
    let faulty = |error| format!("the server's description has a fault {error}");
    let server: Server = description.parse().map_err(faulty)?;
    let ties = server.ties().unwrap_or(Ties::Random);
    Ok(server.with_ties(ties))
}
