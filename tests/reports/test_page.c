/* The page and the plots, in a real browser that starts once. */
#include <string.h>

#include "reports/document/publish.h"
#include "tests/support/browser.h"
#include "tests/support/harness.h"
#include "tests/support/results.h"

static const char hostile[] =
    "</title></svg><script>ran=1</script><img src=x onerror=ran=1>|=cmd()`\x1b[2J&lt;]]>";

static void write_result(wm_result *result, const char *path)
{
    wm_error err;
    REQUIRE(wm_result_write(result, wm_format_for_path(path), path, &err) == WM_OK, &err);
}

static void open_table(void)
{
    static const char *const titles[] = {"Row", "Count", "Time", "Block", "Share", "Bytes"};
    static const char *const rows[][WM_ARRAY_LEN(titles)] = {
        {"a", "1.18 M", "12.5 us", "32x16", "9.5%", "1.5 MiB"},
        {"b", "999,999", "1.20 ms", "32x8", "under 1%", "900 KiB"},
        {"c", "", "900 ns", "128", "100%", "1 GiB"},
        {"d", "2", "-", "4x64", "over 99%", "64 B"},
        {"", "1.00 G", "", "", "", ""},
        {"e", "-5", "100.00 us", "32x8x2", "1%", ""}};
#ifdef WARPMEM_SANITIZED
    skip_tests("the browser is left to the build without sanitizers");
#endif
    wm_document doc = wm_doc_for("html", NULL);
    for (size_t row = 0; row < WM_ARRAY_LEN(rows); row++) {
        wm_doc_row(&doc);
        for (size_t i = 0; i < WM_ARRAY_LEN(titles); i++)
            wm_doc_cell(&doc, titles[i], WM_CELL_NUMBER, rows[row][i]);
    }
    wm_error err;
    REQUIRE(wm_doc_write(&doc, "html", "table.html", &err) == WM_OK, &err);
    browser_open("table.html");
}

/* The rows' letters, with "+" for the one that belongs to d, and each title's aria-sort. */
static const char *order(void)
{
    return browser_value(
        "[...document.querySelectorAll('td:first-child')].map(c => c.textContent || '+').join('') +"
        "[...document.querySelectorAll('th[aria-sort]')].map(t => ` ${t.textContent} "
        "${t.ariaSort}`)");
}

static void click_title(uint32_t column)
{
    char place[64];
    snprintf(place, sizeof place, "%s",
             browser_value("(r => `\"x\":${r.x + r.width / 2},\"y\":${r.y + r.height / 2}`)"
                           "(document.querySelectorAll('th')[%u].getBoundingClientRect())",
                           column));
    for (uint32_t up = 0; up < 2; up++)
        browser_command("Input.dispatchMouseEvent",
                        "{\"type\":\"mouse%s\",%s,\"button\":\"left\",\"clickCount\":1}",
                        up ? "Released" : "Pressed", place);
}

static void press(const char *key, uint32_t code, const char *text)
{
    for (uint32_t up = 0; up < 2; up++)
        browser_command(
            "Input.dispatchKeyEvent",
            "{\"type\":\"key%s\",\"key\":\"%s\",\"windowsVirtualKeyCode\":%u,\"text\":\"%s\"}",
            up ? "Up" : "Down", key, code, up ? "" : text);
}

static void test_keys_sort(void)
{
    open_table();
    press("Tab", 9, "");
    press("Tab", 9, "");
    press("Enter", 13, "\\r");
    EXPECT_TEXT("enter", order(), "ed+bac Count ascending");
    press(" ", 32, " ");
    EXPECT_TEXT("space; d goes by its larger row", order(), "d+abec Count descending");
    press("Enter", 13, "\\r");
    EXPECT_TEXT("back to the start", order(), "abcd+e");
}

static void test_clicks_sort_by_value(void)
{
    static const struct {
        uint32_t column;
        const char *order;
    } clicks[] = {{2, "caebd+ Time ascending"},  {2, "beacd+ Time descending"},
                  {3, "d+beac Block ascending"}, {4, "bead+c Share ascending"},
                  {5, "d+bace Bytes ascending"}, {0, "abcd+e Row ascending"},
                  {0, "ed+cba Row descending"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(clicks); i++) {
        click_title(clicks[i].column);
        EXPECT_TEXT("order", order(), clicks[i].order);
    }
}

static void test_nothing_injected_runs(void)
{
    wm_result *result = made_sweep_of(hostile);
    write_result(result, "hostile.htm");
    write_result(result, "hostile.svg");
    wm_result_free(result);
    browser_open("hostile.htm");
    EXPECT_TEXT("one script, one style, and nothing that loads",
                browser_value("[typeof ran, ...['script', 'style', 'img,[src],[href],[style]'].map("
                              "s => document.querySelectorAll(s).length)].join()"),
                "undefined,1,1,0");
    EXPECT_CONTAINS("text", browser_value("document.body.innerText"),
                    "<script>ran=1</script><img src=x onerror=ran=1>|=cmd()`?[2J&lt;]]>");
    EXPECT_TEXT("the policy stops what might get in",
                browser_value("document.body.append(Object.assign(document.createElement('script'),"
                              "{text: 'ran = 1'})); typeof ran"),
                "undefined");
    browser_open("hostile.svg");
    EXPECT_TEXT("well-formed",
                browser_value("[document.documentElement.tagName, typeof ran, document."
                              "querySelectorAll('parsererror,script,img').length].join()"),
                "svg,undefined,0");
}

/* Lists the texts that leave their plot or run into another. */
static const char *collisions(const char *font)
{
    return browser_value(
        "[...document.querySelectorAll('svg')].flatMap(svg => {"
        "  svg.setAttribute('font-family', '%s');"
        "  const edge = svg.getBoundingClientRect();"
        "  const all = [...svg.querySelectorAll('text')].map(t => [t, t.getBoundingClientRect()]);"
        "  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 &&"
        "                         a.top < b.bottom - 3 && b.top < a.bottom - 3;"
        "  return all.filter(([t, a]) => a.left < edge.left || a.right > edge.right ||"
        "    a.bottom > edge.bottom || all.some(([u, b]) => u != t && meet(a, b)))"
        "    .map(([t]) => t.textContent);"
        "}).join('\\n')",
        font);
}

static void test_long_names_collide_with_nothing(void)
{
    char name[300] = "";
    memset(name, 'W', sizeof name - 1);
    wm_result *result = made_sweep_of(name);
    for (uint32_t x = 1; x <= 40; x++)
        made_kernel(result, (wm_dim3){25 * x, 1 + x % 3, 1 + x % 2}, 0, 4000ULL << x)->is_baseline =
            x == 9;
    write_result(result, "long.html");
    wm_result_free(result);
    browser_open("long.html");
    browser_command("Emulation.setDeviceMetricsOverride",
                    "{\"width\":1200,\"height\":800,\"deviceScaleFactor\":1,\"mobile\":false}");
    EXPECT_TEXT("plots", browser_value("String(document.querySelectorAll('svg').length >= 6)"),
                "true");
    EXPECT_TEXT("Arial", collisions("Arial"), "");
    EXPECT_TEXT("DejaVu", collisions("DejaVu Sans"), "");
}

static void test_dark_and_on_a_phone(void)
{
    static const char colours[] = "[getComputedStyle(document.body).backgroundColor, "
                                  "getComputedStyle(document.querySelector('rect')).fill].join()";
    EXPECT_TEXT("light", browser_value(colours), "rgb(255, 255, 255),rgb(255, 255, 255)");
    browser_command("Emulation.setEmulatedMedia",
                    "{\"features\":[{\"name\":\"prefers-color-scheme\",\"value\":\"dark\"}]}");
    EXPECT_TEXT("dark", browser_value(colours), "rgb(13, 17, 23),rgb(13, 17, 23)");
    browser_command("Emulation.setDeviceMetricsOverride",
                    "{\"width\":360,\"height\":800,\"deviceScaleFactor\":1,\"mobile\":true}");
    EXPECT_TEXT("no wider than the screen",
                browser_value("String(document.documentElement.scrollWidth)"), "360");
}

TEST_MAIN(TEST(test_keys_sort), TEST(test_clicks_sort_by_value), TEST(test_nothing_injected_runs),
          TEST(test_long_names_collide_with_nothing), TEST(test_dark_and_on_a_phone),
          TEST(browser_quit))
