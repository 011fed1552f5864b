#include "support/process.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void close_stream(void *stream) { fclose(stream); }

/* Input and output go through files in memory, which cannot fill up and block as pipes do. */
static FILE *memory_file(sl_arena *arena) {
    FILE *file = fdopen(memfd_create("stifflab", MFD_CLOEXEC), "w+");
    if (!file) sl_throw(arena, SL_FAILED, "cannot start a program: %s", strerror(errno));
    sl_arena_defer(arena, close_stream, file);
    return file;
}

static int spawn_and_wait(const char *const *arguments, const char *folder, FILE *in, FILE *out) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(in), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDERR_FILENO);
    if (folder) posix_spawn_file_actions_addchdir_np(&actions, folder);
    pid_t child = 0;
    const int refused = posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (refused) return SL_NOT_STARTED;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

sl_process_result sl_run_program(sl_arena *arena, const char *const *arguments, const char *folder, const char *input) {
    sl_arena *scratch = sl_arena_child(arena);
    FILE *in = memory_file(scratch), *out = memory_file(scratch);
    if (input) fputs(input, in);
    rewind(in);
    const int status = spawn_and_wait(arguments, folder, in, out);
    sl_text output = sl_text_new(arena);
    char chunk[4096];
    rewind(out);
    for (size_t length; (length = fread(chunk, 1, sizeof chunk, out)) > 0;)
        sl_text_append(&output, chunk, (long)length);
    sl_arena_free(scratch);
    return (sl_process_result){status, output.chars};
}
