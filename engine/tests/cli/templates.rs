use crate::project::{Project, repository};

#[test]
fn the_default_template_goes_from_new_to_a_verdict() {
    let project = Project::new();
    project.gatec("new first").ok().prints("specs/first.toml");
    project
        .gatec("check specs/first.toml")
        .ok()
        .prints("0 warnings");
    project.edit("specs/first.toml", "[0, 1, 2]", "[100]");
    assert_eq!(project.decide("first")["gate"], "first");
    project.gatec("verify").ok().prints("1 gate, 0 broken");
}

#[test]
fn the_committed_schema_is_the_generated_one() {
    let committed = std::fs::read_to_string(repository().join("schemas/gate.schema.json")).unwrap();
    let stale = "run `cargo run -- schema > schemas/gate.schema.json`";
    assert!(
        committed.replace("\r\n", "\n") == Project::new().gatec("schema").ok().stdout,
        "{stale}"
    );
}
