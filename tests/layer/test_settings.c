/* The settings file as people type it, and the order of the settings' sources. */
#include "../../layer/settings.h"
#include "recorder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define KEY "vkrefit_shader_rewrite."

/* ---- The parser ---- */

static char warnings[4096];

static void collect(void *user, const char *message)
{
    (void)user;
    strncat(warnings, message, sizeof warnings - strlen(warnings) - 1);
}

static struct settings parse_bytes(const char *text, size_t size)
{
    struct settings settings;
    settings_reset(&settings);
    warnings[0] = '\0';
    const struct settings_reader reader = {&settings, "My Game #2", "solver.exe", .warn = collect};
    settings_parse(&reader, read_only(text, size), size, "file");
    return settings;
}

static struct settings parse(const char *text)
{
    return parse_bytes(text, strlen(text));
}

static void defaults(void **state)
{
    (void)state;
    struct settings s = parse("# nothing\n");
    assert_true(s.fp64 == EMULATE_AUTO && s.int64 == EMULATE_AUTO && s.optimize && !s.strip);
    assert_true(s.precision == PRECISION_EXACT && s.cache_mb == 64 && s.log == LEVEL_WARN);
    assert_true(!*s.log_file && !*s.dump_dir);
}

static void spellings_of_one_line(void **state)
{
    (void)state;
    static const char *const texts[] = {
        KEY "precision = f32",
        KEY "precision=f32\r\n",
        "\xef\xbb\xbf" KEY "precision = f32\n",
        "# a comment\r\r \t" KEY "precision\t=\tf32 \r",
        "VKREFIT_SHADER_REWRITE.PRECISION = F32",
        "vkrefit.precision = \"f32\" # quoted",
        KEY "precision\xc2\xa0=\xc2\xa0'f32'",
        KEY "precision = f32#tight",
        KEY "precision = fast\n" KEY "precision = f32\n" KEY "precision =\n#" KEY
            "precision = fast",
        "khronos_validation.precision = fast\nno equals sign\n[section]\n" KEY "precision = f32",
        KEY "precision[my game #2] = f32\n" KEY "precision = fast",
        KEY "precision [ Solver ] = f32\n" KEY "precision[other] = fast\n" KEY "precision[] = fast",
        KEY "precision[\"solver.EXE\"]=f32",
    };
    for (size_t i = 0; i < TEST_COUNT(texts); i++)
        if (parse(texts[i]).precision != PRECISION_F32 || *warnings)
            test_fail("misread: %s\n%s", texts[i], warnings);
}

static void values_of_each_kind(void **state)
{
    (void)state;
    struct settings s = parse(KEY "optimize = Off\n" KEY "strip = 2\n" KEY "cache_mb = 007\n" KEY
                                  "int64 = force\n" KEY "dump_dir = C:\\a b\\c#=[1] # why\n");
    assert_true(!s.optimize && s.strip == 1 && s.cache_mb == 7 && s.int64 == EMULATE_FORCE);
    assert_string_equal(s.dump_dir, "C:\\a b\\c#=[1]");
    assert_string_equal(warnings, "");
}

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {KEY "precision = fast\r\n" KEY "precision = double",
         "file:2: precision takes exact|fast|f32, not \"double\"; using the default, exact"},
        {KEY "cache_mb = -1", "a whole number from 0 to 1048576"},
        {KEY "cache_mb = 4294967297", "using the default, 64"},
        {KEY "cache_mb = 1,5", "not \"1,5\""},
        {KEY "optimize = maybe", "false|true"},
        {KEY "presicion = f32", "the settings are fp64, precision,"},
        {KEY "precision: f32", "KEY = VALUE"},
        {KEY "precision[solver = f32", "KEY = VALUE"},
        {"precision = f32", "write " KEY "KEY"},
        {"VKREFIT_PRECISION=f32", "write " KEY "KEY"},
    };
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        struct settings s = parse(cases[i][0]);
        if (!strstr(warnings, cases[i][1]))
            test_fail("%s gave: %s", cases[i][0], warnings);
        assert_true(s.precision == PRECISION_EXACT && s.cache_mb == 64 && s.optimize);
    }
    parse_bytes("\xff\xfev\0k\0", 6);
    assert_non_null(strstr(warnings, "UTF-16"));
    char *long_path = test_format(KEY "dump_dir = %0*d", SETTINGS_PATH_SIZE, 1);
    assert_string_equal(parse(long_path).dump_dir, "");
    assert_non_null(strstr(warnings, "a path of under 1024 bytes"));
    free(long_path);
}

static void shaders_are_listed_in_any_spelling(void **state)
{
    (void)state;
    static const char *const texts[] = {
        KEY "shader_precision = 00000000000000ab=fast,f000000000000001=f32",
        KEY "shader_precision = \"0xF000000000000001 = F32; 00000000000000AB=fast,\" # why",
        KEY "shader_precision = f000000000000001=exact\r\n" KEY
            "shader_precision = 00000000000000ab=fast\r\n" KEY
            "shader_precision[solver] = f000000000000001=f32",
    };
    const setting_LIST expected = {
        2, {{"00000000000000ab", PRECISION_FAST}, {"f000000000000001", PRECISION_F32}}};
    for (size_t i = 0; i < TEST_COUNT(texts); i++) {
        struct settings s = parse(texts[i]);
        assert_memory_equal(&s.shader_precision, &expected, sizeof expected);
        assert_string_equal(warnings, "");
    }
}

static void a_bad_entry_loses_only_itself(void **state)
{
    (void)state;
    static const char *const entries[] = {
        "ab=fast",          "00000000000000ab0=fast", "00000000000000ag=f32",
        "00000000000000ab", "00000000000000ab=quad",  "=fast"};
    for (size_t i = 0; i < TEST_COUNT(entries); i++) {
        char *text = test_format(KEY "shader_precision = %s,f000000000000001=f32", entries[i]);
        assert_int_equal(parse(text).shader_precision.count, 1);
        assert_non_null(strstr(warnings, entries[i]));
        free(text);
    }
    char many[32 * SETTINGS_MAX_SHADERS] = KEY "shader_precision = ";
    for (int i = SETTINGS_MAX_SHADERS; i >= 0; i--)
        snprintf(many + strlen(many), 32, "%016x=f32,", i);
    struct settings s = parse(many);
    assert_non_null(strstr(warnings, "up to 256 shaders; ignoring \"0000000000000000=f32\""));
    assert_true(settings_find_shader(&s, "0000000000000001") &&
                settings_find_shader(&s, "0000000000000100"));
}

/* ---- The sources ---- */

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void expect(struct recorder_params params, const char *message)
{
    recorder r;
    recorder_open(&r, &params);
    recorder_close(&r);
    if (!recorder_heard(message))
        test_fail("\"%s\" is not in:\n%s", message, seen.messages);
}

static void each_variable_beats_the_next(void **state)
{
    (void)state;
    static const char *const names[] = {"VK_PRECISION", "VK_SHADER_REWRITE_PRECISION",
                                        "VK_VKREFIT_SHADER_REWRITE_PRECISION", "VKREFIT_PRECISION"};
    for (size_t i = 0; i < TEST_COUNT(names); i++) {
        setenv(names[i], i % 2 ? " FAST " : "f32", 1);
        expect((struct recorder_params){0}, i % 2 ? "precision=fast" : "precision=f32");
    }
    setenv("VKREFIT_PRECISION", "", 1);
    expect((struct recorder_params){0}, "precision=f32");
    setenv("VKREFIT_PRECISION", "quad", 1);
    expect((struct recorder_params){0}, "VKREFIT_PRECISION: precision takes exact|fast|f32");
    assert_true(recorder_heard("precision=exact"));
    for (size_t i = 0; i < TEST_COUNT(names); i++)
        unsetenv(names[i]);
}

static void files_are_searched_in_order(void **state)
{
    (void)state;
    const struct recorder_params plain = {0};
    write_file("vk_layer_settings.txt", KEY "precision = fast\n" KEY "precision[Game] = f32\n" KEY
                                            "optimize[test_layer_settings] = false\n");
    expect(plain, "precision=fast, optimize=false");
    expect((struct recorder_params){.application = "game"}, "precision=f32");
    expect((struct recorder_params){.settings = "precision=exact"}, "precision=exact");

    setenv("VK_LAYER_SETTINGS_PATH", "vulkan", 1);
    expect(plain, "VK_LAYER_SETTINGS_PATH: cannot open vulkan as a settings file");
    assert_true(recorder_heard("No such file"));
    assert_int_equal(mkdir("vulkan", 0700) | mkdir("vulkan/settings.d", 0700), 0);
    write_file("vulkan/vk_layer_settings.txt", KEY "precision = f32");
    expect(plain, "precision=f32, optimize=true");
    setenv("VK_LAYER_SETTINGS_PATH", "vulkan/vk_layer_settings.txt", 1);
    expect(plain, "precision=f32, optimize=true");

    assert_int_equal(mkdir("vulkan/settings.d/vk_layer_settings.txt", 0700), 0);
    expect(plain, "settings.d/vk_layer_settings.txt: Is a directory");
    assert_int_equal(rmdir("vulkan/settings.d/vk_layer_settings.txt"), 0);

    write_file("vulkan/settings.d/vk_layer_settings.txt", KEY "int64 = off");
    expect(plain, "int64 missing, precision=exact");
    assert_true(recorder_heard("VK_LAYER_SETTINGS_PATH is ignored"));
    unsetenv("VK_LAYER_SETTINGS_PATH");
    assert_int_equal(
        remove("vulkan/settings.d/vk_layer_settings.txt") | remove("vk_layer_settings.txt"), 0);
}

static void only_a_different_value_from_another_source_is_an_override(void **state)
{
    (void)state;
    write_file("vk_layer_settings.txt",
               KEY "precision = f32\n" KEY "precision[Game] = fast\n" KEY "strip = on\n" KEY
                   "cache_mb = 5\n" KEY "shader_precision = 00000000000000ab=fast");
    expect((struct recorder_params){.application = "Game",
                                    .settings = "precision=FAST strip=1 optimize=false "
                                                "shader_precision=00000000000000cd=f32"},
           "precision=fast");
    assert_false(recorder_heard("overrides"));

    setenv("VK_STRIP", "no", 1);
    expect((struct recorder_params){.application = "Game",
                                    .settings = "precision=exact cache_mb=6 "
                                                "shader_precision=00000000000000ab=f32"},
           "VKREFIT_PRECISION: precision=exact overrides precision=fast from "
           "vk_layer_settings.txt:2");
    assert_true(recorder_heard("VK_STRIP: strip=false overrides strip=true") &&
                recorder_heard("cache_mb=6 overrides cache_mb=5") &&
                recorder_heard("00000000000000ab=f32 overrides fast"));
    unsetenv("VK_STRIP");
    assert_int_equal(remove("vk_layer_settings.txt"), 0);
}

static void the_log_file_may_be_at_home(void **state)
{
    (void)state;
    setenv("HOME", ".", 1);
    expect((struct recorder_params){.settings = "log_file=~/own.log"}, "Recorder");
    test_code log = test_load("own.log");
    assert_non_null(strstr((char *)log.words, "vkrefit: info: Recorder: fp64 emulated"));
    free(log.words);
    expect((struct recorder_params){.settings = "log_file=no/such.log log=warn"},
           "cannot open log_file no/such.log");
    setenv("VKREFIT_LOG", "info", 1);
    setenv("VKREFIT_LOG_FILE", "/dev/null", 1);
}

#ifdef VK_EXT_layer_settings
static void the_application_comes_last(void **state)
{
    (void)state;
    const char *ours = "VK_LAYER_VKREFIT_shader_rewrite", *fast = "fast", *f32 = "f32";
    const VkLayerSettingEXT settings[] = {
        {"VK_LAYER_another", "precision", VK_LAYER_SETTING_TYPE_STRING_EXT, 1, &f32},
        {ours, "precision", VK_LAYER_SETTING_TYPE_STRING_EXT, 1, &fast},
        {ours, "precision", VK_LAYER_SETTING_TYPE_STRING_EXT, 1, &f32},
        {ours, "optimize", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &(VkBool32){VK_FALSE}},
        {ours, "cache_mb", VK_LAYER_SETTING_TYPE_INT32_EXT, 1, &(int32_t){-5}},
        {ours, "fp64", VK_LAYER_SETTING_TYPE_STRING_EXT, 0, NULL},
    };
    const VkStructureType type = VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT;
    const VkLayerSettingsCreateInfoEXT second = {type, NULL, 4, settings + 2};
    const VkLayerSettingsCreateInfoEXT first = {type, &second, 3, settings};
    const struct recorder_params params = {.instance_chain = &first};
    expect(params, "precision=fast, optimize=false");
    assert_true(recorder_heard("VK_EXT_layer_settings: cache_mb takes a whole number"));
    write_file("vk_layer_settings.txt", KEY "precision = exact");
    expect(params, "precision=exact, optimize=false");
    assert_true(recorder_heard("overrides precision=fast from VK_EXT_layer_settings"));
    assert_int_equal(remove("vk_layer_settings.txt"), 0);
}
#endif

int main(void)
{
    /* Which is XDG_DATA_HOME as well. */
    const char *scratch = getenv("TMPDIR");
    if (!getenv("TEST_DRIVER") || !scratch || chdir(scratch))
        test_fail("run this as: build/tests/with-driver none PROGRAM");
    test_export_settings("log=info log_file=/dev/null", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults),
        cmocka_unit_test(spellings_of_one_line),
        cmocka_unit_test(values_of_each_kind),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(shaders_are_listed_in_any_spelling),
        cmocka_unit_test(a_bad_entry_loses_only_itself),
        cmocka_unit_test(each_variable_beats_the_next),
        cmocka_unit_test(files_are_searched_in_order),
        cmocka_unit_test(only_a_different_value_from_another_source_is_an_override),
        cmocka_unit_test(the_log_file_may_be_at_home),
#ifdef VK_EXT_layer_settings
        cmocka_unit_test(the_application_comes_last),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
