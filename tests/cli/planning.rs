//! `info` and `analyze` make one plan, and a refusal's advice works.

use crate::common::Folder;

#[test]
fn info_refuses_just_what_analyze_does() {
    let folder = Folder::new();
    let cells = (1..=48).map(|cell| cell.to_string()).collect::<Vec<_>>().join(" ");
    let census = format!("pieces = \"a*2 b*46\"\nfill = [1, 2]\n[moves]\nA = \"({cells})\"\n");
    folder.write("wide.toml", census);
    let mut jobs = vec!["wide.toml".to_owned()];
    for limit in [7, 12, 16, 20, 24] {
        jobs.push(format!("pancake:11 --memory {limit}M --work-dir work --threads 1"));
    }
    let mut refused = 0;
    for job in &jobs {
        let info = folder.run(&format!("info {job}")).ok();
        let analyze = folder.run(&format!("analyze {job}"));
        let error = analyze.errors.lines().find_map(|line| line.strip_prefix("error: "));
        let memory = analyze.errors.lines().find(|line| line.starts_with("memory"));
        assert!(
            info.lines().any(|line| Some(line) == error.or(memory)),
            "{job}: {info}{analyze:#?}"
        );
        assert_eq!(info.contains("\nengine "), analyze.code == Some(0), "{job}");
        refused += usize::from(error.is_some());
    }
    assert!((2..jobs.len() - 1).contains(&refused), "{refused} were refused");
}

#[test]
fn advice_names_only_flags_that_the_command_has() {
    let folder = Folder::new();
    for command in [
        "solve sliding:4x4 --engine blocks",
        "generate pancake:20 --forward --count 1",
        "diameter pancake:13 --memory 1G",
    ] {
        let run = folder.run(command);
        let help = folder.run(&format!("{command} --help")).ok();
        let flags: Vec<&str> =
            run.errors.split([' ', ',', '.', ';']).filter(|word| word.starts_with("--")).collect();
        assert_eq!(run.code, Some(3));
        assert!(!flags.is_empty() && flags.iter().all(|flag| help.contains(flag)), "{run:#?}");
    }
}

/// The command is refused with `too_little` memory, and succeeds with what the refusal advises.
fn follow_memory_advice(folder: &Folder, command: &str, too_little: &str) {
    let run = folder.run(&format!("{command} --threads 2 --memory {too_little}"));
    assert_eq!(run.code, Some(3));
    let (_, advice) = run.errors.split_once("Try --memory ").expect(&run.errors);
    let size = advice.split([';', '.']).next().unwrap();
    folder.run(&format!("{command} --threads 2 --memory {size}")).ok();
}

#[test]
fn the_memory_that_a_refusal_advises_is_enough() {
    let folder = Folder::new();
    for command in
        ["table build lock:wheels=3 --out lock.table", "analyze pancake:10", "analyze lock"]
    {
        follow_memory_advice(&folder, command, "8M");
    }
}

#[test]
fn the_memory_advised_for_a_sample_or_a_sort_is_enough() {
    let folder = Folder::new();
    for command in [
        "generate pancake:9 --count 50000",
        "generate lock --count 50000",
        "table build pancake:9 --engine sparse --out t",
    ] {
        follow_memory_advice(&folder, command, "14M");
    }
}

#[test]
fn a_search_that_ran_out_of_memory_is_not_held_on_the_slower_engine() {
    let folder = Folder::new();
    let build = "table build lock --out lock.table --work-dir work --threads 2";
    folder.run(&format!("{build} --memory 16M")).says(3, &["Try --memory "]);
    folder
        .run(&format!("{build} --memory 64M"))
        .says(2, &["the method `sparse`", "empty the folder"]);
    folder
        .run("analyze sliding:4x4 --max-distance 21 --memory 20M")
        .says(3, &["a larger --memory"]);
}

#[test]
fn one_way_moves_that_reach_many_states_go_on_as_dense() {
    let folder = Folder::new();
    let moves = (1..=24)
        .map(|cell| format!("M{cell} = {{ cycles = \"({cell}+)\", when = \"{cell}=1\" }}\n"));
    let head = "goal = \"0*24\"\ndials = \"0 1\"\ninverses = false\n[moves]\n";
    folder.write("switches.toml", head.to_owned() + &moves.collect::<String>());
    let words =
        ["engine  sparse", "the dense engine starts again", "16,777,216 states", "2,704,156"];
    folder.run("analyze switches.toml --no-symmetry").says(0, &words);

    let clearing =
        folder.read("switches.toml") + "Both = { cycles = \"(1+)(2+)\", when = \"1=1 2=1\" }\n";
    folder.write("clearing.toml", clearing);
    folder.run("analyze clearing.toml --no-symmetry --work-dir work").says(0, &words[..3]);
}

#[test]
fn a_table_too_large_to_sort_is_refused_before_its_search() {
    let run = Folder::new().run("table build pancake:10 --engine sparse --memory 100M --out t");
    run.says(3, &["sorting the table needs"]);
    assert!(!run.errors.contains("level 0"));
}
