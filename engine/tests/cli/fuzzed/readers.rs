//! Each reader, fed any bytes and followed as far as the product would take what it accepts.
//! `engine/fuzz` drives these too.

use std::{collections::BTreeMap, fs, path::Path, sync::LazyLock};

use gatec::{
    analysis,
    cli::rendered,
    data::Observations,
    digest::Digest,
    error::Result,
    expr::{self, Compiler, Evaluator, Reader as ReadBy},
    flow::{self, Decided, Sealed},
    gate::{Column, Gate},
    ladder::{Facts, firmness},
    record::{Log, Place, Record},
    report::{self, plot::Plots},
    seal::{self, Seal},
    spec::{Document, Problems, SpecPath},
};

pub struct Reader {
    pub name: &'static str,
    pub read: fn(&[u8]),
    pub seeds: fn() -> Vec<String>,
}

pub static READERS: [Reader; 5] = [
    Reader {
        name: "expression",
        read: |input| show(expression(input)),
        seeds: expressions,
    },
    Reader {
        name: "spec",
        read: |input| show(spec(input)),
        seeds: specs,
    },
    Reader {
        name: "seal",
        read: |input| show(seal(input)),
        seeds: || vec![seal_text()],
    },
    Reader {
        name: "log",
        read: |input| show(log(input)),
        seeds: || vec![LOG.into(), rehashed(LOG)],
    },
    Reader {
        name: "observations",
        read: |input| show(observations(input)),
        seeds: || vec![OBSERVATIONS.into()],
    },
];

const GATE: &str = include_str!("gate.toml");
const OBSERVATIONS: &str = include_str!("observations.csv");
/// Entries without their hashes, and with `@` for any digest.
const LOG: &str = include_str!("log.txt");

static SEALED: LazyLock<Sealed> = LazyLock::new(|| Sealed {
    record: Record {
        place: Place::of(Path::new("specs/g.toml")).unwrap(),
        log: Log::parse("log", rehashed(LOG).as_bytes()).unwrap(),
    },
    seal: Seal::parse("seal", seal_text().as_bytes()).unwrap(),
    gate: Gate::compile(Document::parse("gate", GATE).unwrap()).unwrap(),
});

fn show(result: Result<()>) {
    if let Some(problems) = result.err().and_then(|error| error.problems) {
        show_problems(*problems);
    }
}

fn show_problems(mut problems: Problems) {
    problems.to_json();
    problems.located.truncate(3);
    rendered(&problems);
}

fn expression(input: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(input);
    if let Err(fault) = expr::parse(&text) {
        assert!(text.get(fault.span).is_some());
        return Ok(());
    }
    let Gate {
        mut grid,
        mut program,
        scope,
        ..
    } = SEALED.gate.clone();
    let mut problems = Vec::new();
    let mut compiler = Compiler::new(&mut grid, &mut program, &scope, &mut problems);
    let Some(node) = compiler.compile(&SpecPath::of("title"), &text, ReadBy::Report, None) else {
        assert!(!problems.is_empty());
        return Err(SEALED.gate.error(problems));
    };
    program.print(node, &grid);
    let column = Column {
        name: "value".into(),
        node,
        needs: program.needs(node, &grid.axes),
    };
    let observations = Observations::from_csv(&grid, OBSERVATIONS.as_bytes()).unwrap();
    Evaluator::new(&program, observations)
        .table(&[column])
        .map(drop)
}

fn spec(input: &[u8]) -> Result<()> {
    let document = Document::parse("spec", &String::from_utf8_lossy(input))?;
    seal::digest(&document);
    let gate = Gate::compile(document)?;
    gate.cost().to_string();
    show_problems(Problems::new(&gate.document, analysis::findings(&gate)));
    Ok(())
}

fn seal(input: &[u8]) -> Result<()> {
    let mut seal = Seal::parse("seal", input)?;
    seal.digest = seal::digest(&Document::parse("seal", &seal.text.join("\n"))?);
    let (old, new) = (&SEALED.gate.document, seal.document("seal").unwrap());
    // A refusal can always say what has changed, and nothing else is refused.
    assert_eq!(
        seal::changes(old, &new).is_empty(),
        seal.digest == SEALED.seal.digest
    );
    Err(seal::refusal(old, &new))
}

fn log(input: &[u8]) -> Result<()> {
    let log = Log::parse("log", input)
        .or_else(|_| Log::parse("log", rehashed(&String::from_utf8_lossy(input)).as_bytes()))?;
    for file in log.files().keys() {
        let path = SEALED.place().path(file);
        let folders = ["specs", "verdicts", "verdicts/g"].map(Path::new);
        assert!(folders.contains(&path.parent().unwrap()));
    }
    draw(
        &log,
        Observations::from_csv(&SEALED.gate.grid, OBSERVATIONS.as_bytes()).unwrap(),
    )
}

fn observations(input: &[u8]) -> Result<()> {
    let grid = &SEALED.gate.grid;
    let observations = Observations::from_csv(grid, input)?;
    let written = observations.to_csv();
    let again = Observations::from_csv(grid, &written).unwrap().to_csv();
    assert_eq!(String::from_utf8(again), String::from_utf8(written));
    draw(&SEALED.record.log, observations)
}

fn draw(log: &Log, observations: Observations) -> Result<()> {
    let facts = Facts {
        gate: "g".into(),
        seal: SEALED.seal.digest,
        reproduced: Vec::new(),
        screen: Vec::new(),
    };
    let decided = Decided::new(
        &SEALED.gate,
        Evaluator::new(&SEALED.gate.program, observations),
        facts,
    )?;
    let mut dossier = flow::dossier(&SEALED, log, decided, None)?;
    dossier.firmness = Some(firmness(
        dossier.gate,
        &dossier.evaluator,
        &dossier.decision,
    ));
    report::markdown(&dossier, &Plots::of(&dossier));
    report::summary(&dossier);
    Ok(())
}

/// Chains the lines and gives each its hash, so that an input gets past that check.
fn rehashed(entries: &str) -> String {
    let (mut text, mut prev) = (String::new(), "null".to_owned());
    let digest = format!("\"{}\"", Digest::of_bytes(b""));
    for entry in entries.replace('@', &digest).lines() {
        let body = format!("{{\"format\":1,{entry},\"prev\":{prev}");
        prev = format!("\"{}\"", Digest::of_bytes(body.as_bytes()));
        text += &format!("{body},\"hash\":{prev}}}\n");
    }
    text
}

fn seal_text() -> String {
    let digest = seal::digest(&Document::parse("gate", GATE).unwrap());
    let files = BTreeMap::from([("runs.csv", digest.to_string())]);
    let text: Vec<_> = GATE.split('\n').collect();
    format!(
        r#"{{"format":1,"name":"g","digest":"{digest}","time":"2026-01-01T00:00:00Z","files":{files:?},"tables":{files:?},"text":{text:?}}}"#
    )
}

fn specs() -> Vec<String> {
    let engine = Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .find(|folder| folder.join("templates").is_dir());
    let list = |folder| {
        fs::read_dir(engine.unwrap().join(folder))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
    };
    let gates = list("templates")
        .chain(list("tests/cases"))
        .map(|folder| folder.join("gate.toml"));
    let mut files: Vec<_> = gates
        .chain(list("../specs"))
        .filter(|path| path.extension() == Some("toml".as_ref()))
        .collect();
    files.sort();
    let texts = files
        .iter()
        .filter_map(|path| fs::read_to_string(path).ok());
    // Mutations would be wasted on the comments.
    let bare = |text: String| {
        text.split_inclusive('\n')
            .filter(|line| !line.starts_with('#'))
            .collect()
    };
    texts.map(bare).chain([GATE.to_owned()]).collect()
}

fn expressions() -> Vec<String> {
    let ours = [
        "if pick[new] == 'x' or not stayed[old] then 'a' else \"b\"",
        "score[seed = [0, 1], task = \"b-c\"] ^ -2 / index(task) + 1e-3",
        "rate(stayed)[arm = new] * bars.gain",
        "sum(spend where user != 'u1' over user, arm)",
    ];
    let examples = expr::builtins::ALL.iter().map(|builtin| builtin.example);
    let here = |example: &str| {
        example
            .replace("x[a]", "score[new]")
            .replace("x[b]", "score[old]")
            .replace("(x ", "(size ")
    };
    examples.chain(ours).map(here).collect()
}
