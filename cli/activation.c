#include "activation.h"

#include "cli.h"
#include "files.h"
#include "platform.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MANIFEST "vulkan/implicit_layer.d/VkLayer_vkrefit.json"

static char *data_folder_at(const char *program, const char *relative)
{
    char *guess = format_text("%.*s%s", (int)(base_name(program) - program), program, relative);
    char *manifest = format_text("%s/" MANIFEST, guess);
    char *folder = access(manifest, R_OK) ? NULL : platform_real_path(guess);
    free(manifest);
    free(guess);
    return folder;
}

char *find_layer_data(void)
{
    char *program = platform_program_path(), *folder = NULL;
    /* A packager may have chosen other folders than the build tree's. */
    static const char *const places[] = {INSTALLED_DATA_FOLDER, "../share"};
    for (size_t i = 0; program && !folder && i < COUNT_OF(places); i++)
        folder = data_folder_at(program, places[i]);
    if (!folder) {
        report("cannot find the layer: there is no %s/" MANIFEST " beside %s", places[0],
               program ? program : "this program");
    } else if (strpbrk(folder, PATH_LIST_SEPARATOR)) {
        report("the Vulkan loader cannot search %s: move it to a path without '%s'", folder,
               PATH_LIST_SEPARATOR);
        free(folder);
        folder = NULL;
    }
    free(program);
    return folder;
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

bool layer_is_disabled(void)
{
    return is_set("VKREFIT_DISABLE") && strcmp(getenv("VKREFIT_DISABLE"), "0") != 0;
}

/* `if_unset` is the list that the variable's absence stands for, or NULL. */
static void prepend(const char *variable, const char *separator, const char *item,
                    const char *if_unset)
{
    const char *rest = is_set(variable) ? getenv(variable) : if_unset;
    char *list = format_text("%s%s%s", item, rest ? separator : "", rest ? rest : "");
    platform_set_variable(variable, list);
    free(list);
}

static void prepend_folder(const char *variable, const char *data_folder, const char *below)
{
    char *folder = format_text("%s/vulkan/%s", data_folder, below);
    prepend(variable, PATH_LIST_SEPARATOR, folder, NULL);
    free(folder);
}

void activate_layer(const char *data_folder)
{
    platform_set_variable("VKREFIT_ENABLE", "1");
    if (!layer_is_disabled())
        platform_set_variable("VKREFIT_DISABLE", NULL); /* the loader heeds even a 0 */
    if (PLATFORM_HAS_XDG_FOLDERS) {
        /* The application reads this too: /usr/share must not overtake what it had before. */
        if (strcmp(data_folder, "/usr/share") != 0)
            prepend("XDG_DATA_DIRS", ":", data_folder, "/usr/local/share:/usr/share");
    } else {
        prepend_folder("VK_ADD_LAYER_PATH", data_folder, "explicit_layer.d");
        prepend("VK_INSTANCE_LAYERS", PATH_LIST_SEPARATOR, LAYER_NAME, NULL);
    }
    /* These two would otherwise hide the layer. */
    if (is_set("VK_IMPLICIT_LAYER_PATH"))
        prepend_folder("VK_IMPLICIT_LAYER_PATH", data_folder, "implicit_layer.d");
    if (is_set("VK_LOADER_LAYERS_DISABLE"))
        prepend("VK_LOADER_LAYERS_ENABLE", ",", LAYER_NAME, NULL);
}
