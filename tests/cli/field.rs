//! Files as other programs and their users write them.

use crate::common::Folder;

#[track_caller]
fn assert_solves(folder: &Folder, words: &str, input: &str, answers: &str) {
    assert_eq!(folder.feed(&format!("solve {words}"), input).ok(), answers);
}

#[test]
fn the_red_car_of_a_card_is_x() {
    let folder = Folder::with_field_files();
    assert_solves(&folder, "rush-hour cards.txt --answer distance", "", "8\n8\n");
    let cards = folder.read("cards.txt");
    folder.feed("solve rush-hour", cards.to_lowercase()).says(2, &[":1: ", "in capitals"]);
    let goal = format!("{}XX{}", "?".repeat(16), "?".repeat(18));
    let second = cards.lines().nth(1).unwrap();
    folder.run(&format!("analyze rush-hour:{second} --goal {goal}")).says(0, &["takes 8 moves"]);
}

#[test]
fn sokoban_collections_follow_the_sok_format() {
    let folder = Folder::with_field_files();
    folder.write("nested.sok", "11#|#@$2(-)2(2(-)).#|2(2(2#)#)#\n");
    for (file, level, figure) in [
        ("shelves.txt", "2", "takes 12 steps"),
        ("named.sok", "Long hall", "takes 12 steps"),
        ("titles.sok", "Part 2: hard", "takes 2 steps"),
        ("groups.sok", "1", "takes 2 steps"),
        ("nested.sok", "1", "takes 7 steps"),
        ("letters.sok", "1", "takes 1 step"),
    ] {
        folder.run_with(&format!("analyze {file} --level"), &[level]).says(0, &[figure]);
    }
    folder.run("analyze shelves.txt --level 2 --metric push").says(0, &["takes 4 pushes"]);
    // Each is one level, whose lower box the player can never reach.
    for file in ["stars.sok", "empty-row.sok"] {
        folder.run(&format!("analyze {file}")).says(2, &[&format!("{file}:"), "walled off"]);
    }
    folder.write("open.sok", "2(3#\n#@$-.#\n6#\n");
    folder.run("analyze open.sok").says(2, &["open.sok:1: ", "not closed"]);
}

#[test]
fn a_bracket_can_label_a_block() {
    let folder = Folder::with_field_files();
    folder.run("analyze bracket.toml").says(0, &["takes 10 moves"]);
    assert_solves(&folder, "bracket.toml --answer distance", "AAX/YZ[/..W", "10\n");
    folder.run("verify bracket.toml --sample 30 -- true").says(1, &["Failed"]);
}

#[test]
fn scrambles_may_have_what_solutions_may_not() {
    let folder = Folder::with_field_files();
    for (puzzle, scramble, distance) in [
        ("trefoil.json", "L R' B y", "4\n"),
        ("trefoil.json", "L R' B", "3\n"),
        ("pyraminx", "U L' B R' U l r' u", "5\n"),
        ("cube222", "R L' U B2 D' F", "4\n"),
        ("cube222", "(R U)2", "4\n"),
        ("cube222", "(R (U F')2)' R . U F' U F'", "0\n"),
        ("pancake:5", "(F2 F4)' F2 F4", "0\n"),
    ] {
        assert_solves(
            &folder,
            &format!("{puzzle} --scramble --answer distance"),
            scramble,
            distance,
        );
    }
    assert_solves(&folder, "cube222 --scramble timer.txt --answer distance", "", "4\n5\n6\n");
    let timed =
        "1. (DNF(9.99))   R U\n2. 1:07.02+[a [note]   R\n3. (5.90[lucky])   F @2024-03-09\n";
    assert_solves(&folder, "cube222 --scramble --answer distance", timed, "2\n1\n1\n");
    for (scramble, cause) in
        [("(R U", "not closed"), ("((R U)9999)9999", "limit"), ("r", "unknown")]
    {
        folder.feed("solve cube222 --scramble", scramble).says(2, &[":1: ", cause]);
    }
}

#[test]
fn a_small_letter_is_another_move_in_the_files_of_cubers() {
    let folder = Folder::with_field_files();
    for file in ["tiny.tws", "limits.def", "trefoil.json"] {
        folder.run(&format!("apply {file} r")).says(2, &["unknown move `r`"]);
    }
}

#[test]
fn scramble_files_mean_what_they_do_to_twsearch() {
    let folder = Folder::with_field_files();
    for (files, solution) in [
        ("two-sets.tws omitted.scr", "R'\n"),
        ("tiny.tws state.scr", "R'\n"),
        ("tiny.tws start.scr", "R'\n"),
        ("zero.tws zero.scr", "R'\n"),
        ("blind.tws blind.scr", "R'\n"),
        ("tiny.tws rotation.scr", "U\n"),
    ] {
        assert_solves(&folder, files, "", solution);
    }
    folder.write("open.scr", folder.read("blind.scr").replace("0 ? 0", "? 0 0"));
    folder.run("solve blind.tws open.scr").says(2, &["open.scr:4: ", "`?`"]);
    assert_solves(&folder, "gaps.tws", "5 4 1 3", "B A B C B\n");
}

#[test]
fn ksolve_reads_words_in_any_layout() {
    let folder = Folder::with_field_files();
    folder.write("line.def", "Set P 4 1 Move R P 2 3 1 4 End Solved P 1 2 3 4 0 0\n0 0 End");
    for file in ["move-first.def", "two-lines.def", "line.def"] {
        assert_eq!(folder.counts(file), [1, 2]);
    }
    assert_eq!(folder.counts("limits.def").iter().sum::<u128>(), 12);
    for words in ["solve groups.def groups.scr", "analyze groups.def"] {
        folder.run(words).says(0, &["groups.def:23: `ForbiddenGroups` is not applied"]);
    }
}

#[test]
fn pauses_and_comments_of_derived_moves_do_nothing() {
    let folder = Folder::with_field_files();
    assert_eq!(folder.run("apply pause.json T").ok(), folder.run("apply pause.json R R").ok());
}

#[test]
fn a_cycle_of_gap_takes_each_piece_to_the_next_point() {
    assert_eq!(Folder::with_field_files().run("apply turn.gap A").ok(), "3 1 2\n");
}

#[test]
fn the_flags_of_a_kattis_problem_change_nothing() {
    let folder = Folder::with_field_files();
    for flags in ["", "--accept any", "--level 2", "--help", "float_tolerance 1e-6"] {
        let words = format!("check pancake:4 --kattis kattis.in kattis.ans . {flags}");
        folder.feed(&words, folder.read("kattis.out")).says(43, &["not shortest"]);
    }
}

#[test]
#[cfg(unix)]
fn a_table_that_is_overwritten_while_it_is_open_gives_no_wrong_answer() {
    let folder = Folder::new();
    for other in ["pancake:9", "pancake:4"] {
        let script = format!(
            "rm -f *.table answers; antipodes table build pancake:8 --out open.table
             antipodes table build {other} --out other.table
             {{ echo 3 8 1 6 2 7 4 5; until [ -s answers ]; do sleep 0.05; done
                cp other.table open.table; echo 3 8 1 6 2 7 4 5; }} |
             antipodes solve pancake:8 --table open.table --answer distance > answers"
        );
        folder.shell(&script).ok();
        assert_eq!(folder.read("answers"), "7\n7\n");
    }
}

#[test]
#[cfg(unix)]
fn an_interrupt_that_is_ignored_stays_ignored() {
    let script = "{ echo 2 1 3; until [ -e sent ]; do sleep 0.05; done; sleep 0.2; echo 3 2 1; } |
                  \"$0\" solve pancake:3 > answers &
                  until [ -s answers ]; do sleep 0.05; done; kill -INT $!; touch sent; wait $!";
    let folder = Folder::new();
    folder.shell(script).ok();
    assert_eq!(folder.read("answers"), "F2\nF3\n");
}

#[test]
#[cfg(unix)]
fn slurm_shares_memory_among_the_tasks_of_this_node() {
    for (tasks, node) in [("1,4", 1), ("2(x3),4,1", 3), ("4(x2),1", 1)] {
        let line = format!(
            "export SLURM_MEM_PER_NODE=800 SLURM_STEP_NUM_TASKS=5 SLURM_NODEID={node} \
             SLURM_STEP_TASKS_PER_NODE='{tasks}'; antipodes analyze pancake:13 --alone"
        );
        Folder::new().shell(&line).says(3, &["the limit is 175.0 MiB"]);
    }
}
