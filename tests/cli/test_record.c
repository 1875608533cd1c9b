/* `warpmem record` without a GPU. Given a script, this program plays a recorded one. */
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/imported.h"
#include "traces/record/stream.h"

enum { ENTRY = 0x7000, BUFFER = 0x10000, MANY = 20000 };

static int channel = -1;

static void put(const void *bytes, size_t length)
{
    if (length && send(channel, bytes, length, MSG_NOSIGNAL) != (ssize_t)length)
        channel = -1;
}

static void tell(wm_message_kind kind, const void *bytes, size_t length, const void *more,
                 size_t more_length)
{
    put(&(wm_stream_header){WM_STREAM_VERSION, (uint16_t)kind, (uint32_t)(length + more_length)},
        sizeof(wm_stream_header));
    put(bytes, length);
    put(more, more_length);
}

static void connect_to_warpmem(void)
{
    const char *name = getenv(WM_STREAM_VARIABLE);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const int length =
        snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", name ? name : "");
    channel = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connect(channel, (struct sockaddr *)&address,
                (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length)) != 0)
        exit(99);
}

static bool begin(const char *name, uint64_t id, bool in_graph)
{
    uint8_t wanted = 0;
    tell(WM_MESSAGE_QUESTION, name, strlen(name), NULL, 0);
    if (read(channel, &wanted, 1) != 1 || !wanted)
        return false;
    const wm_stream_launch launch = {.id = id,
                                     .entry = ENTRY,
                                     .grid = {2, 2, 1},
                                     .block = {20, 2, 1},
                                     .static_shared = 128,
                                     .registers = 24,
                                     .in_graph = in_graph};
    tell(WM_MESSAGE_LAUNCH, &launch, sizeof launch, name, strlen(name));
    return true;
}

static void access_with(wm_stream_access access, const uint64_t *list)
{
    access.has_list = list != NULL;
    access.pc += ENTRY;
    tell(WM_MESSAGE_ACCESSES, &access, sizeof access, list,
         list ? wm_count_bits(access.mask) * sizeof *list : 0);
}

static void load(uint64_t id, uint64_t address)
{
    access_with((wm_stream_access){.launch = id, .first = address, .mask = 1, .width = 4}, NULL);
}

static void end(uint64_t id, bool is_whole)
{
    tell(WM_MESSAGE_END, &(wm_stream_end){id, is_whole}, sizeof(wm_stream_end), NULL, 0);
}

static void plain_launch(const char *name, uint64_t address)
{
    if (!begin(name, 1, false))
        return;
    load(1, address);
    end(1, true);
}

static void launch_of_every_kind(void)
{
    static const wm_stream_access accesses[] = {
        {1, 0x10, 3, BUFFER, 4, 0xff, 64, 1, WM_ACCESS_GLOBAL_LOAD, 4, 0},
        {1, 0x10, 0, BUFFER, 4, 0xff, 64, 0, WM_ACCESS_GLOBAL_LOAD, 4, 0},
        {1, 0x10, 0, BUFFER, 4, 0x15, 64, 0, WM_ACCESS_GLOBAL_LOAD, 4, 0},
        {1, 0x10, 0, BUFFER + 8, (uint64_t)-4, 0x15, 64, 0, WM_ACCESS_GLOBAL_LOAD, 4, 0},
        {1, 0x10, 0, 0x400, 0, 0x2, 64, 0, WM_ACCESS_SHARED_LOAD, 4, 0},
        {1, 0x20, 0, 0, 0, UINT32_MAX, 64, 0, WM_ACCESS_BARRIER, 0, 0},
        {1, (uint64_t)-0x30, 0, 0xfffcb0, 0, 0xf, 64, 0, WM_ACCESS_LOCAL_STORE, 8, 0},
        {1, 0x40, 0, 0x20000, 16, 0x1, 64, 0, WM_ACCESS_COPY_SOURCE, 16, 0},
    };
    static const wm_stream_allocation allocations[] = {{BUFFER, 256}, {0x20000, 64}, {0x20000, 0}};
    for (size_t i = 0; i < WM_ARRAY_LEN(allocations); i++)
        tell(WM_MESSAGE_ALLOCATION, &allocations[i], sizeof *allocations, NULL, 0);
    begin("every", 1, false);
    for (size_t i = 0; i < WM_ARRAY_LEN(accesses); i++)
        access_with(accesses[i], NULL);
    access_with(
        (wm_stream_access){1, 0x50, 0, BUFFER + 64, 0, 0xb, 64, 0, WM_ACCESS_GLOBAL_ATOMIC, 4, 0},
        (uint64_t[]){BUFFER + 64, BUFFER, BUFFER + 12});
    end(1, true);
}

static void graph_of_two(void)
{
    const bool wanted[] = {begin("first", 7, true), begin("second", 8, true)};
    for (uint64_t i = 0; i < 4; i++)
        load(7 + i % 2, 0x100 * i);
    for (uint64_t i = 0; i < 2; i++)
        if (wanted[i])
            end(7 + i, true);
}

/* Random addresses take about four bytes each, however they are packed. */
static void noisy_launch(void)
{
    uint64_t state = 1;
    if (!begin("noise", 1, false))
        return;
    for (uint32_t i = 0; i < MANY; i++)
        load(1, (random_next(&state) >> 32) * 4);
    end(1, true);
}

static void in_child(bool lingers)
{
    const pid_t child = fork();
    if (child == 0) {
        if (lingers) {
            (void)!read(channel, &(char){0}, 1);
        } else {
            connect_to_warpmem();
            plain_launch("child", 0xc0);
        }
        _exit(0);
    }
    if (!lingers)
        waitpid(child, NULL, 0);
}

static void have_warpmem_terminated(void)
{
    const pid_t warpmem = getppid();
    if (fork() == 0)
        _exit(kill(warpmem, SIGTERM));
    sleep(10);
}

static void play(char step)
{
    switch (step) {
    case 'a':
        plain_launch("_Z5alphaPf", 0xa0);
        break;
    case 'b':
        plain_launch("beta", 0xb0);
        break;
    case 'e':
        launch_of_every_kind();
        break;
    case 'g':
        graph_of_two();
        break;
    case 'n':
        noisy_launch();
        break;
    case 'f':
        in_child(false);
        break;
    case 'l':
        in_child(true);
        break;
    case 'o':
        begin("open", 2, false);
        load(2, 0);
        break;
    case 'x':
        end(2, false);
        break;
    case 'h':
        put(&(wm_stream_header){WM_STREAM_VERSION, WM_MESSAGE_ACCESSES, 56}, 8);
        put("half", 4);
        break;
    case 'w':
        access_with((wm_stream_access){.launch = 2, .mask = 0x100, .warp = 1, .width = 4}, NULL);
        break;
    case 'v':
        put("not a message", 13);
        break;
    case 's':
        load(99, 0);
        break;
    case 'u':
        tell(WM_MESSAGE_FAULT, "of a\033 fault", 11, NULL, 0);
        break;
    case 'k':
        raise(SIGKILL);
        break;
    case 't':
        have_warpmem_terminated();
        break;
    default:
        exit(step - '0');
    }
}

static outcome record_with(surroundings around, const char *options, const char *script)
{
    char line[4400];
    unlink("trace");
    snprintf(line, sizeof line, "record -o trace %s '%s' %s", options, OWN_PATH, script);
    return run_warpmem_in(around, line);
}

static outcome record(const char *options, const char *script)
{
    return record_with((surroundings){0}, options, script);
}

#define AT(address) "0.0 0x0000 global load 4 0=" #address "\n"

static void expect_recorded(const char *options, const char *script, int status, const char *want)
{
    EXPECT_EQUAL(script, record(options, script).status, status);
    expect_trace(NULL, SHOW_REQUESTS, want);
}

static void expect_nothing(outcome got, int status, const char *message)
{
    EXPECT_EQUAL(message, got.status, status);
    EXPECT_CONTAINS("message", got.errors, message);
    EXPECT_EQUAL(message, file_exists("trace"), false);
}

static void accesses_keep_their_block_warp_and_lanes(void)
{
    expect_recorded("--", "e", 0,
                    "0.0 0x0010 global load 4 0-7=10000+4\n"
                    "0.0 0x0010 global load 4 0=10000 2=10004 4=10008\n"
                    "0.0 0x0010 global load 4 0=10008 2=10004 4=10000\n"
                    "0.0 0x0010 shared load 4 1=400\n"
                    "0.0 0x0020 shared barrier 0\n"
                    "0.0 -0x0030 local store 8 0-3=fffcb0+0\n"
                    "0.0 0x0040 global load 16 0=20000\n"
                    "0.0 0x0050 global atomic 4 0=10040 1=10000 3=1000c\n"
                    "3.1 0x0010 global load 4 0-7=10000+4\n");
    expect_trace(NULL, SHOW_LAUNCHES | SHOW_SITES,
                 "every grid 2x2 block 20x2 smem 192 regs 24\n"
                 "0x0010 global load 4 array 0x10000\n"
                 "0x0010 shared load 4\n"
                 "0x0020 shared barrier 0\n"
                 "-0x0030 local store 8\n"
                 "0x0040 global load 16 flags 1\n"
                 "0x0050 global atomic 4 array 0x10000\n");
    expect_note(NULL, "no other instructions");
}

static void the_programs_streams_arguments_and_status_pass_through(void)
{
    char line[4400];
    write_text("typed", "in\n");
    snprintf(line, sizeof line, "record -o trace sh -c 'cat; echo $1 >&2; $0 a5' '%s' -o",
             OWN_PATH);
    const outcome got = run_warpmem_in((surroundings){.piped_from = "typed"}, line);
    EXPECT_EQUAL("status", got.status, 5);
    EXPECT_TEXT("output", got.out, "in\n");
    EXPECT_TEXT("errors", got.errors, "-o\nwarpmem: recorded 1 of 1 launches\n");
    expect_recorded("--", "at", 128 + SIGTERM, AT(a0));
}

static void filters_choose_launches(void)
{
    expect_recorded("--kernel alpha", "aba", 0, AT(a0) AT(a0));
    expect_recorded("--kernel 'alpha(float *)'", "ab", 0, AT(a0));
    expect_recorded("--kernel _Z5alphaPf,b?t*", "abg", 0, AT(a0) AT(b0));
    expect_recorded("--launch 2..3", "abab", 0, AT(b0) AT(a0));
    expect_recorded("--kernel beta --launch 2", "abab", 0, AT(b0));
    expect_nothing(record("--kernel gamma", "aba"), 2, "none of these:\nalpha\nbeta\n");
    expect_nothing(record("--launch 3", "ab"), 2, "none of the 2 launches");
    expect_nothing(record("", "0"), 2, "launched no kernel");
    expect_nothing(record("", "7"), 7, "launched no kernel");
}

static void a_graphs_launches_are_told_apart(void)
{
    expect_recorded("", "g", 0, AT(0) AT(200) AT(100) AT(300));
    EXPECT_TEXT("one node", record("--kernel second", "g").errors,
                "warpmem: recorded 1 of 2 launches\n");
    expect_trace(NULL, SHOW_REQUESTS, AT(100) AT(300));
}

static void the_file_stays_under_its_cap(void)
{
    const outcome got = record("--max-size 150KiB", "anna");
    EXPECT_CONTAINS("cap", got.errors, "recorded 2 of 4 launches");
    expect_note(NULL, "stopped at --max-size");
    wm_buffer file = read_file("trace");
    CU_ASSERT(file.length > (size_t)4 * MANY && file.length <= (size_t)150 * 1024);
    wm_buffer_free(&file);
    expect_nothing(record("--max-size 2k", "na"), 2, "before a launch of noise");
    expect_nothing(record("--max-size 1.5G", "a"), 2, "is no size");
}

static void whole_launches_outlive_what_goes_wrong(void)
{
    static const struct {
        const char *script, *note;
        int status;
    } cases[] = {
        {"abok", "open is left out, since the program ended", 128 + SIGKILL},
        {"aboh", "open is left out, since the program ended", 0},
        {"aoxb1", "open is left out, since it failed on the GPU", 1},
        {"asb", "launched by itself", 0},
        {"aub", "launches are missing, since of a", 0},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        expect_recorded("", cases[i].script, cases[i].status, AT(a0) AT(b0));
        expect_note(NULL, cases[i].note);
    }
    EXPECT_CONTAINS("escape", record("", "au").errors,
                    "warning: launches are missing, since of a? ");
}

static void children_are_recorded_but_not_waited_for(void)
{
    const outcome got = record("--kernel child", "afalf");
    EXPECT_CONTAINS("children", got.errors, "recorded 2 of 4 launches");
    expect_trace(NULL, SHOW_REQUESTS, AT(c0) AT(c0));
}

static void our_own_failure_leaves_no_file_and_lets_the_program_end(void)
{
    expect_nothing(record("", "avna"), 2, "unknown version");
    expect_nothing(record("", "aowna6"), 6, "does not fit its launch of open");
    expect_nothing(record_with((surroundings){.largest_file = 4096}, "", "nnn"), 3, "cannot write");
}

static void wrong_usage_runs_nothing(void)
{
    expect_refusal("record -o trace", 2, "name the program");
    expect_refusal("record -- echo ran", 2, "add -o FILE.wmt");
    expect_refusal("record -o absent/trace -- echo ran", 2, "cannot write");
#ifndef WARPMEM_EMULATOR /* under qemu, posix_spawn cannot tell that exec failed */
    expect_refusal("record -o trace -- ./absent", 2, "./absent: cannot run");
#endif
    setenv("WARPMEM_RECORDER", "absent.so", 1);
    expect_refusal("record -o trace -- echo ran", 2, "there is no file absent.so");
    unsetenv("WARPMEM_RECORDER");
    const outcome got = run_warpmem("record -o trace -- true");
    EXPECT_EQUAL("as built", got.status, 2);
    CU_ASSERT(strstr(got.errors, "since it did not find: ") || strstr(got.errors, "launched no"));
}

int main(int argc, char **argv)
{
    static const test_case cases[] = {
        TEST(accesses_keep_their_block_warp_and_lanes),
        TEST(the_programs_streams_arguments_and_status_pass_through),
        TEST(filters_choose_launches),
        TEST(a_graphs_launches_are_told_apart),
        TEST(the_file_stays_under_its_cap),
        TEST(whole_launches_outlive_what_goes_wrong),
        TEST(children_are_recorded_but_not_waited_for),
        TEST(our_own_failure_leaves_no_file_and_lets_the_program_end),
        TEST(wrong_usage_runs_nothing),
    };
    if (argc > 1) {
        connect_to_warpmem();
        for (const char *step = argv[1]; *step; step++)
            play(*step);
        return 0;
    }
    /* No driver loads the recorder here, so any file will do. */
    if (setenv("WARPMEM_RECORDER", OWN_PATH, 1) != 0)
        return 1;
    return run_tests(__FILE__, cases, WM_ARRAY_LEN(cases));
}
