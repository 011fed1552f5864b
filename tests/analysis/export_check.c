/* The check that an export makes, and its FMU as a file. `make test-fmu` runs such FMUs. */
#include "formats/fmu/archive.h"
#include "tests/testing.h"

/* Euler's error in the first frame is |1 - h k - exp(-h k)|, and that frame's value is the largest. */
#define DECAY "stifflab export decay.mech -s euler --h 0.01 --budget 300 "

static void write_decay(void) { scratch_file("decay.mech", "par k=1\ninit y=1\ny'=-k*y\n@ total=0.01"); }

static const char *head_of(const char *folder) {
    return shell("sed 's/^ [*]//' %s/model.h | tr -s ' \\n' ' '", folder).out;
}

TEST(exported_code_says_which_check_it_has_passed) {
    write_decay();
    scratch_file("mild.csv", "k\n1\n10\n2\n");
    CU_ASSERT_EQUAL(shell(DECAY "--cases mild.csv --digits 2 -o passed").status, 0);
    CHECK_HAS(head_of("passed"), "has passed the check to 2 digits from t = 0 to 0.01, in all 3 cases of mild.csv");
    CHECK_HAS(head_of("passed"), sl_format(arena, "error is %.2g of", 1 - 0.9 / exp(-0.1)));
    CHECK_HAS(head_of("passed"), "in case 2 (k=10)");
}

TEST(only_digits_that_were_asked_for_keep_it_from_being_written) {
    write_decay();
    scratch_file("harsh.csv", "k\n1\n50\n");
    command_result run = shell(DECAY "--cases harsh.csv --digits 2 -o refused");
    CU_ASSERT_EQUAL(run.status, 1);
    CHECK_HAS(run.err, "nothing was written");
    CU_ASSERT_EQUAL(shell("test -e refused").status, 1);

    run = shell(DECAY "--cases harsh.csv -o missed");
    CU_ASSERT_EQUAL(run.status, 0);
    CHECK_HAS(run.err, "warning: It has NOT passed");
    CHECK_HAS(head_of("missed"), "has NOT passed");
    CHECK_HAS(head_of("missed"), "in case 2 (k=50)");
    CU_ASSERT_EQUAL(shell(DECAY "--cases absent.csv -o never").status, 2);
}

/* From t = 0.505 on, y follows the rounding errors of x. */
TEST(a_check_of_half_the_run_is_no_pass) {
    scratch_file("half.mech", "init x=1, y=1\nx'=-x\ny'=if(t>0.505)then(1e18*(x-exp(-t)))else(0)-y\n@ total=1");
    const command_result run = shell("stifflab export half.mech -s rk4 --h 0.01 --digits 2 --budget 5 -o half");
    CU_ASSERT_EQUAL(run.status, 1);
    CHECK_HAS(run.err, "ONLY A PART");
    CU_ASSERT_EQUAL(shell("test -e half").status, 1);
}

TEST(a_model_at_rest_is_checked_only_once_its_inputs_move_it) {
    scratch_file("idle.mech", "input u=0\nx'=u-x\n@ total=1");
    scratch_file("push.csv", "t,u\n0,3\n1,3\n");
    const char *line = "stifflab export idle.mech -s rk4 --h 0.01 --budget 300";
    CU_ASSERT_EQUAL(shell("%s --digits 2 -o idle", line).status, 1);
    CU_ASSERT_EQUAL(shell("%s -o idle", line).status, 0);
    CHECK_HAS(head_of("idle"), "could NOT be checked");
    CU_ASSERT_EQUAL(shell("%s --inputs push.csv --digits 6 -o idle", line).status, 0);
    CHECK_HAS(head_of("idle"), "with the inputs of push.csv");
    CHECK_HAS(head_of("idle"), "double u; /* 0 */");
}

TEST(the_export_command_of_the_advice_runs_as_it_stands) {
    write_decay();
    scratch_file("harsh.csv", "k\n1\n50\n");
    const command_result run = shell("stifflab advise decay.mech --h 0.01 -s rk4 --digits 5 --cases harsh.csv "
                                     "--budget 300 --deadline 10 | grep '^    stifflab export' | sh");
    CU_ASSERT_EQUAL(run.status, 0);
    CHECK_HAS(head_of("decay-export"), "has passed the check to 5 digits");
}

TEST(an_fmu_keeps_names_as_text_and_replaces_only_its_own_kind) {
    scratch_file("a<b&c.mech", "par k=2\ninit y=1\ny'=-k*y\n@ total=1");
    const char *line =
        "CC=no-such-compiler stifflab export a?b?c.mech -s rk4 --h 0.1 --select y --select k --budget 300";
    CHECK_HAS(shell("%s -o 1st-try.fmu", line).err, "has no binary");
    CU_ASSERT_EQUAL(shell("cp 1st-try.fmu first.zip; %s -o 1st-try.fmu && cmp 1st-try.fmu first.zip", line).status, 0);
    sl_archive *archive = sl_open_archive(arena, sl_format(arena, "%s/1st-try.fmu", scratch_folder));
    const char *description = sl_read_from_archive(archive, "modelDescription.xml", 1).chars;
    CHECK_HAS(description, "modelName=\"a&lt;b&amp;c.mech\"");
    CHECK_HAS(description, "modelIdentifier=\"n1st_try\"");
    CHECK_HAS(description, "name=\"k_start\"");

    scratch_file("theirs.fmu", "months of work");
    CHECK_HAS(shell("%s -o theirs.fmu", line).err, "is not an FMU that an export has made");
    CU_ASSERT_STRING_EQUAL(shell("cat theirs.fmu").out, "months of work");
}
