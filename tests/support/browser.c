#include "tests/support/browser.h"

#include <fcntl.h>
#include <jansson.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/harness.h"

/* Chromium reads commands from descriptor 3 and answers on 4: JSON, each ended by a NUL. */
static const char launch[] =
    "HOME=$PWD exec chromium --headless --disable-gpu --disable-quic --no-first-run "
    "--disable-background-networking --disable-component-update --disable-sync "
    "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --remote-debugging-pipe "
    "\"$@\" about:blank 3<&0 4>&1 </dev/null >chromium.log 2>&1";

static struct {
    pid_t process;
    FILE *commands, *answers;
    json_int_t sent;
    json_t *session, *latest;
} browser;

static const json_t *next_message(void)
{
    char *text = NULL;
    size_t room = 0;
    json_decref(browser.latest);
    const bool arrived = getdelim(&text, &room, '\0', browser.answers) > 0;
    browser.latest = arrived ? json_loads(text, 0, NULL) : NULL;
    free(text);
    REQUIRE(browser.latest, NULL);
    return browser.latest;
}

/* Releases `params`. The result lasts until the next message. */
static const json_t *call(const char *method, json_t *params)
{
    json_t *command = json_pack("{sI ss so sO*}", "id", ++browser.sent, "method", method, "params",
                                params, "sessionId", browser.session);
    REQUIRE(command && json_dumpf(command, browser.commands, 0) == 0, NULL);
    json_decref(command);
    REQUIRE(fputc('\0', browser.commands) == 0 && fflush(browser.commands) == 0, NULL);
    while (json_integer_value(json_object_get(next_message(), "id")) != browser.sent)
        continue;
    const json_t *result = json_object_get(browser.latest, "result");
    const bool succeeded = result && !json_object_get(result, "exceptionDetails");
    if (!succeeded)
        json_dumpf(browser.latest, stderr, 0);
    REQUIRE(succeeded, NULL);
    return result;
}

static void start(void)
{
    if (system("command -v chromium >/dev/null") != 0)
        skip_tests("chromium is not installed");
    int to[2] = {0}, from[2] = {0};
    REQUIRE(pipe2(to, O_CLOEXEC) == 0 && pipe2(from, O_CLOEXEC) == 0, NULL);
    browser.process = fork();
    REQUIRE(browser.process >= 0, NULL);
    if (!browser.process) {
        dup2(to[0], STDIN_FILENO);
        dup2(from[1], STDOUT_FILENO);
        /* Its sandbox does not start for root. */
        execlp("sh", "sh", "-c", launch, "sh", geteuid() == 0 ? "--no-sandbox" : NULL, NULL);
        _exit(EXIT_FAILURE);
    }
    close(to[0]);
    close(from[1]);
    browser.commands = fdopen(to[1], "w");
    browser.answers = fdopen(from[0], "r");
    REQUIRE(browser.commands && browser.answers, NULL);
    json_t *target = json_object_get(
        call("Target.createTarget", json_pack("{ss}", "url", "about:blank")), "targetId");
    browser.session = json_incref(json_object_get(
        call("Target.attachToTarget", json_pack("{sO sb}", "targetId", target, "flatten", true)),
        "sessionId"));
    call("Page.enable", json_object());
}

void browser_open(const char *file)
{
    if (!browser.process)
        start();
    char folder[PATH_MAX];
    REQUIRE(getcwd(folder, sizeof folder), NULL);
    call("Page.navigate", json_pack("{ss+++}", "url", "file://", folder, "/", file));
    while (strcmp(browser_value("String(location.pathname.endsWith('/%s') && "
                                "document.readyState)",
                                file),
                  "complete") != 0)
        usleep(10 * 1000);
}

/* It ends when its commands do. */
void browser_quit(void)
{
    REQUIRE(browser.commands && browser.answers, NULL);
    fclose(browser.commands);
    waitpid(browser.process, NULL, 0);
    fclose(browser.answers);
    json_decref(browser.session);
    json_decref(browser.latest);
    memset(&browser, 0, sizeof browser);
}

void browser_command(const char *method, const char *params, ...)
{
    va_list args;
    va_start(args, params);
    json_t *text = json_vsprintf(params, args);
    va_end(args);
    json_t *parsed = json_loads(json_string_value(text), 0, NULL);
    json_decref(text);
    call(method, parsed);
}

const char *browser_value(const char *script, ...)
{
    va_list args;
    va_start(args, script);
    json_t *text = json_vsprintf(script, args);
    va_end(args);
    const json_t *result =
        call("Runtime.evaluate", json_pack("{so sb}", "expression", text, "awaitPromise", true));
    const char *value =
        json_string_value(json_object_get(json_object_get(result, "result"), "value"));
    REQUIRE(value, NULL);
    return value;
}
