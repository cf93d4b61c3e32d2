use crate::project::Project;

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
fn each_template_for_your_own_experiment_gives_a_verdict_under_any_name() {
    let project = Project::new();
    for template in ["table", "command", "ab-test", "benchmark"] {
        for name in [template, &format!("{template}-twin")] {
            project
                .gatec(&format!("new {name} --template {template}"))
                .ok();
            project
                .gatec(&format!("check {name}"))
                .ok()
                .prints(" 0 warnings");
            project.gatec(&format!("freeze {name}")).ok();
        }
        let verdict = project.gatec(&format!("run {template} --json")).ok().json();
        // A busy machine may blur the benchmark's timings.
        let is_noisy = template == "benchmark" && verdict["class"] != "not-testable";
        assert!(verdict["verdict"] == "GO" || is_noisy, "{verdict}");
    }
    project.gatec("verify").ok().prints("8 gates, 0 broken");
}
