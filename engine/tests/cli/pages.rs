//! A verdict's Markdown and plots.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::{
    gates::{self, SCORES, TABLE},
    project::{Project, assert_has, our_gate},
};

fn plots(project: &Project) -> Vec<String> {
    let files = project.files().into_keys();
    let name = |file: String| {
        Some(
            file.strip_prefix("verdicts/g/")?
                .strip_suffix(".svg")?
                .to_owned(),
        )
    };
    files.filter_map(name).collect()
}

#[test]
fn a_sandbox_verdict_has_three_plots_and_a_blind_one_has_no_pairs() {
    let fitted = Project::with_gate(&our_gate("quickstart", 100..101));
    let blind = Project::with_gate(&our_gate("010-relational-retrieval-key", 100..102));
    for (project, expected) in [
        (fitted, &["cells", "pairs", "worlds"][..]),
        (blind, &["cells", "worlds"]),
    ] {
        project.decide("g");
        assert_eq!(plots(&project), expected);
        for plot in expected {
            assert_has(&project.read("verdicts/g.md"), &format!("](g/{plot}.svg)"));
            assert_has(
                &project.read(&format!("verdicts/g/{plot}.svg")),
                "prefers-color-scheme",
            );
        }
    }
}

#[test]
fn a_table_that_ends_blind_shows_no_outcome() {
    let project = gates::table();
    let scores = SCORES.replace(",20", ",5").replace("0.9", "0.4321");
    assert_eq!(
        project.write("results.csv", scores).decide("g")["class"],
        "not-testable"
    );
    assert_eq!(plots(&project), ["cells"]);
    let record = project
        .files()
        .into_iter()
        .filter(|(file, _)| file.starts_with("verdicts/"));
    for (file, content) in record {
        assert!(
            !String::from_utf8_lossy(&content).contains("0.4321"),
            "{file}"
        );
    }
}

#[test]
fn a_repeated_guard_stays_out_of_the_headline() {
    let spec = TABLE
        .replace(
            "any(size < 10 over seed, arm)",
            "not all(size[new] >= 10 over seed)",
        )
        .replace("all(gain >=", "all(size[new] >= 10 and gain >=");
    let project = Project::with_gate(&spec);
    project.write("results.csv", SCORES).decide("g");
    assert_has(
        &project.read("verdicts/g.md"),
        "**GO**: `gain` is 0.1 to 0.5, which is at least 0.1, in all 3 cells (`gains`).",
    );
}

const HOSTILE: &str = "=1+1 <script>x</script> ![i](i) [l](l) *e* `c` | ~~s~~ $m$ &amp; ]]>";

#[test]
fn titles_labels_and_notes_stay_text() {
    let steering = "\\u001b[2J\\u202e\\n# h\\n> q";
    let spec = TABLE
        .replace("Is the new model better?", &format!("{HOSTILE}{steering}"))
        .replace("It is.", HOSTILE)
        .replace("Ship it.", &format!("{HOSTILE}{steering}"))
        .replace("\"GO\"", &format!("'{HOSTILE}'\nclass = 'go'"))
        .replace("[bars]", &format!("road = '{HOSTILE}'\ndisclosures = ['- {HOSTILE}']\naxes.task = ['{HOSTILE}']\n[bars]"))
        .replace("over seed", "over task, seed");
    let scores = SCORES
        .replace(",20\n", &format!(",20,{HOSTILE}\n"))
        .replace("size", "size,task");
    let project = Project::with_gate(&spec);
    project.write("results.csv", scores).decide("g");
    project
        .gatec(&format!("note g --kind erratum '{HOSTILE}\u{1b}[2J\n# h'"))
        .ok();

    let (page, mut text, mut images, mut titles) =
        (project.read("verdicts/g.md"), String::new(), 0, 0);
    let github = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    for event in Parser::new_ext(&page, github) {
        match event {
            Event::Text(part) | Event::Code(part) => text += &part,
            Event::Start(Tag::Image { .. }) => images += 1,
            Event::Start(Tag::Heading { level, .. }) => titles += usize::from(level as u8 == 1),
            Event::Start(
                Tag::Link { .. }
                | Tag::Emphasis
                | Tag::Strikethrough
                | Tag::BlockQuote(_)
                | Tag::HtmlBlock,
            )
            | Event::InlineHtml(_)
            | Event::InlineMath(_) => panic!("{event:?} in\n{page}"),
            _ => {}
        }
    }
    assert_eq!((images, titles), (plots(&project).len(), 1));
    assert!(text.matches(HOSTILE).count() >= 10, "{text}");

    let plot = project.read("verdicts/g/cells.svg");
    assert_has(&plot, "task =1+1 &lt;s");
    assert!(!plot.contains("]]>"));
    assert_has(&project.read("verdicts/g/observations.csv"), ",\"'=1+1");
    for command in [
        "run g",
        "status",
        "verify",
        "check g",
        "eval g score",
        "rehearse g --runs 10",
    ] {
        let ran = project.gatec(command).ok();
        assert!(
            !(ran.stdout + &ran.stderr).contains(['\u{1b}', '\u{202e}']),
            "{command}"
        );
    }
}
