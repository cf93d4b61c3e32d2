//! The sandbox's worlds: where the repertoires were built, and where the goals were set.

use super::{Canvas, Ink, Label, MARGIN, Mark, Plot, Point, WIDTH};
use crate::{
    report::Dossier,
    sandbox::{Design, Gravity, Recipe, SIDE, World},
    words::counted,
};

const ACROSS: usize = 6;
const MOST_PER_SEED: usize = 2 * ACROSS;
const CELL: f64 = 7.0;

pub fn plot(dossier: &Dossier) -> Option<Plot> {
    let title = "The worlds";
    let mut canvas = Canvas::new(title);
    canvas.legend([
        (Mark::Square, Ink::Muted, "wall".to_owned()),
        (Mark::Dot, Ink::Good, "the avatar's start".to_owned()),
    ]);
    let designs = Some(&dossier.designs).filter(|designs| !designs.is_empty())?;
    let pitch = (WIDTH - 2.0 * MARGIN + 14.0) / ACROSS as f64;
    let mut left_out = 0;
    for design in designs {
        let worlds = worlds(design);
        left_out += worlds.len().saturating_sub(MOST_PER_SEED);
        canvas.y += 6.0;
        canvas.line_of_text(Label::new(format!("seed {}", design.seed)).bold());
        for row in worlds.chunks(ACROSS).take(MOST_PER_SEED / ACROSS) {
            let below = canvas.y + 2.0 + CELL * SIDE as f64;
            for (at, (name, usage, world)) in row.iter().enumerate() {
                let x = MARGIN + at as f64 * pitch;
                tile(&mut canvas, (x, below - CELL * SIDE as f64), world);
                canvas.text((x, below + 11.0), Label::new(name).within(pitch - 8.0));
                let aside = Label::small(format!("{usage}{}", gravity(world)));
                canvas.text((x, below + 25.0), aside.within(pitch - 4.0));
            }
            canvas.y = below + 34.0;
        }
    }
    let more = [
        (
            dossier
                .gate
                .spec
                .seeds()
                .len()
                .saturating_sub(designs.len()),
            "more seed",
        ),
        (left_out, "more world"),
    ];
    for (count, noun) in more.into_iter().filter(|(count, _)| *count > 0) {
        canvas.line_of_text(Label::small(format!(
            "Not drawn: {}.",
            counted(count, noun)
        )));
    }
    Some(Plot::new("worlds", title, canvas))
}

fn worlds(design: &Design) -> Vec<(&str, &'static str, &World)> {
    let built = design.repertoires.iter().filter_map(|it| match &it.recipe {
        Recipe::Build { world, .. } => Some((it.name.as_str(), "repertoire", world)),
        _ => None,
    });
    let targets = (design.targets.iter()).map(|it| (it.name.as_str(), "target", &it.world));
    built.chain(targets).collect()
}

/// Nothing for the usual gravity.
fn gravity(world: &World) -> String {
    let arrow = match world.gravity {
        Gravity::Down => '↓',
        Gravity::Up => '↑',
        Gravity::Left => '←',
        Gravity::Right => '→',
    };
    match (world.gravity, world.gravity_rate) {
        (Gravity::Down, 1) => String::new(),
        (_, 0) => ", no gravity".to_owned(),
        (_, 1) => format!(", gravity {arrow}"),
        (_, rate) => format!(", gravity {rate}{arrow}"),
    }
}

fn tile(canvas: &mut Canvas, (left, top): Point, world: &World) {
    let corner = |row: usize, col: usize| (left + col as f64 * CELL, top + row as f64 * CELL);
    canvas.boxes(Ink::Grid, 0.45, [[corner(0, 0), corner(SIDE, SIDE)]]);
    let mut walls = Vec::new();
    for row in 0..SIDE {
        let cols: Vec<_> = (0..SIDE).filter(|&col| world.is_wall(row, col)).collect();
        let runs = cols.chunk_by(|a, b| a + 1 == *b);
        walls.extend(runs.map(|run| [corner(row, run[0]), corner(row + 1, run[0] + run.len())]));
    }
    canvas.boxes(Ink::Muted, 1.0, walls);
    let (x, y) = corner(World::START.0, World::START.1);
    canvas.marks(
        Mark::Dot,
        Ink::Good,
        3.5,
        [(x + CELL / 2.0, y + CELL / 2.0)],
    );
}
