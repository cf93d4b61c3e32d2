//! Seeded properties of the parts that no example can cover.

use std::fmt::Write;

use gatec::{
    data::{Batch, Cell, Labels, MeasureId, Needs, Observations, value},
    expr::Evaluator,
    gate::Gate,
    ladder::{Ending, climb, decide},
    seal,
    source::Source,
    spec::Document,
};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use crate::gates::TABLE;

fn compile(body: &str) -> Gate {
    let text = format!("format = 1\ntitle = 't'\nhypothesis = 'h'\n{body}");
    Gate::compile(Document::parse("g", &text).unwrap()).unwrap()
}

/// Gives each clause's measure its truth, and remembers what it was asked for.
struct Truths(Vec<Option<bool>>, Vec<usize>);

impl Source for Truths {
    fn measure(
        &mut self,
        needs: &Needs,
        observations: &mut Observations,
    ) -> gatec::error::Result<()> {
        for need in needs {
            self.1.push(need.measure.0);
            let truth = self.0[need.measure.0].map_or(value::UNDEFINED, value::boolean);
            observations.add(Batch {
                cells: vec![Cell::ORIGIN],
                columns: vec![(need.measure, vec![truth])],
                ..Batch::default()
            });
        }
        Ok(())
    }
}

/// Where the climb ends and which clauses it reads, worked out from the manual.
fn by_hand(rungs: &[(bool, Vec<Option<bool>>)]) -> (Ending, Vec<usize>) {
    let (mut read, mut first) = (Vec::new(), 0);
    for (at, (is_any, truths)) in rungs.iter().enumerate() {
        let settling = truths.iter().position(|truth| *truth == Some(*is_any));
        read.extend(first..first + settling.map_or(truths.len(), |last| last + 1));
        first += truths.len();
        if settling.is_none() && truths.contains(&None) {
            return (Ending::Undefined(at), read);
        } else if settling.is_some() == *is_any {
            return (Ending::Rung(at), read);
        }
    }
    (Ending::Rung(rungs.len()), read)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(200) })]

    #[test]
    fn the_climb_reads_only_what_it_needs_and_its_record_decides_alike(
        rungs in vec((any::<bool>(), vec(prop::option::weighted(0.85, any::<bool>()), 1..4)), 1..5),
    ) {
        let truths: Vec<_> = rungs.iter().flat_map(|(_, truths)| truths.clone()).collect();
        let names: Vec<_> = (0..truths.len()).map(|at| format!("m{at}")).collect();
        let (mut body, mut next) = (format!("table = {{ path = 't.csv', measures = {names:?} }}\n"), names.iter());
        for (is_any, truths) in &rungs {
            body += "[[ladder]]\nverdict = 'GO'\n";
            for name in next.by_ref().take(truths.len()) {
                writeln!(body, "{}.{name} = '{name}'", if *is_any { "any" } else { "all" }).unwrap();
            }
        }
        let gate = compile(&(body + "[[ladder]]\nverdict = 'STOP'\notherwise = true\n"));
        let (mut source, mut evaluator) = (Truths(truths, Vec::new()), Evaluator::new(&gate.program, Observations::new(&gate.grid)));
        let ending = climb(&gate, &mut evaluator, &mut source, true).unwrap().ending;
        prop_assert_eq!((ending, source.1), by_hand(&rungs));

        let stored = Observations::from_csv(&gate.grid, &evaluator.observations().to_csv()).unwrap();
        prop_assert_eq!(decide(&gate, &mut Evaluator::new(&gate.program, stored), true).unwrap().ending, ending);
    }

    #[test]
    fn observations_read_back_exactly(
        rows in prop::collection::btree_map("[-+=@'\",;\t aé01.]{1,4}", (any::<f64>(), "NaN|dropped|[-=' \",\na1]{0,3}"), 1..12),
    ) {
        let gate = compile("axes.id = 'open'\ntable = { path = 't.csv', measures = { x = 'number', t = 'text' } }\nladder = [{ verdict = 'GO', otherwise = true }]");
        let (mut written, axis) = (Observations::new(&gate.grid), gate.grid.axes.find("id").unwrap());
        let labels = rows.keys().collect::<Labels>().canonical().0;
        let numbers: Vec<f64> = labels.iter().map(|label| value::finite(rows[label].0) + 0.0).collect();
        let texts = labels.iter().map(|label| written.intern(&rows[label].1)).collect();
        written.add(Batch {
            cells: (0..labels.len() as u32).map(|at| Cell::ORIGIN.with(gate.grid.axes[axis].field, at)).collect(),
            open_labels: vec![(axis, labels.clone())],
            columns: vec![(MeasureId(0), numbers.clone()), (MeasureId(1), texts)],
        });
        let read = Observations::from_csv(&gate.grid, &written.to_csv()).unwrap();
        prop_assert_eq!(&*read.grid().axes[axis].labels, &labels);
        let column = |at| read.get(MeasureId(at)).unwrap().values.iter();
        prop_assert!(column(0).map(|x| x.to_bits()).eq(numbers.iter().map(|x| x.to_bits())));
        prop_assert!(column(1).map(|&text| read.grid().text(text)).eq(labels.iter().map(|label| &rows[label].1)));
    }

    #[test]
    fn a_broken_seal_always_has_a_change_to_show(edits in vec((0..3, any::<prop::sample::Index>(), any::<prop::sample::Index>()), 1..3)) {
        let sealed = TABLE.replace("[stats]", "# One.\n# Two.\n[stats]").replace("[0, 1, 2]", "[\n0,\n1,\n2,\n]");
        let mut lines: Vec<&str> = sealed.lines().collect();
        for (kind, a, b) in edits {
            let (a, b) = (a.index(lines.len()), b.index(lines.len()));
            match kind {
                0 => lines.swap(a, a.saturating_sub(1)),
                1 => _ = lines.remove(a),
                _ => lines.insert(a, lines[b]),
            }
        }
        let old = Document::parse("g", &sealed).unwrap();
        if let Ok(new) = Document::parse("g", &lines.join("\n")) {
            prop_assert_eq!(seal::digest(&old) == seal::digest(&new), seal::changes(&old, &new).is_empty());
        }
    }
}
