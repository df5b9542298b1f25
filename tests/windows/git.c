// A `git.exe` for Wine, which runs the host's git.
//
// Wine's pipes do not reach a program of the host, so the three streams go through files.

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static void *wine_function(const char *library, const char *name) {
    return (void *)GetProcAddress(GetModuleHandleA(library), name);
}

static char *utf8(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = malloc(size);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
    return bytes;
}

static char *host_path(const wchar_t *path) {
    char *(*convert)(const wchar_t *) = wine_function("kernel32", "wine_get_unix_file_name");
    return convert(path);
}

// Copies to the end, and closes both.
static void copy(FILE *from, FILE *to) {
    _setmode(_fileno(from), _O_BINARY);
    _setmode(_fileno(to), _O_BINARY);
    for (int byte; (byte = getc(from)) != EOF;) putc(byte, to);
    fclose(from);
    fclose(to);
}

int wmain(int count, wchar_t **given) {
    static const wchar_t *const variables[] = {L"GIT_DIR", L"GIT_WORK_TREE", L"GIT_COMMON_DIR"};
    char **arguments = calloc(count + 16, sizeof *arguments), **next = arguments;
    *next++ = "/bin/sh";
    *next++ = "-c";
    *next++ = "exec <\"$0\" >\"$1\" 2>\"$2\"; shift 2; exec env \"$@\"";

    wchar_t folder[MAX_PATH], streams[3][MAX_PATH];
    GetTempPathW(MAX_PATH, folder);
    for (int i = 0; i < 3; i++) {
        GetTempFileNameW(folder, L"git", 0, streams[i]);
        *next++ = host_path(streams[i]);
    }
    for (int i = 0; i < 3; i++) {
        const wchar_t *path = _wgetenv(variables[i]);
        if (path) __mingw_asprintf(next++, "%ls=%s", variables[i], host_path(path));
    }
    *next++ = "git";
    for (int i = 1; i < count; i++) {
        *next++ = wcscmp(given[i - 1], L"-C") ? utf8(given[i]) : host_path(given[i]);
    }

    copy(stdin, _wfopen(streams[0], L"w"));
    LONG (*spawn)(char *const *, int) = wine_function("ntdll", "__wine_unix_spawnvp");
    LONG status = spawn(arguments, TRUE);
    copy(_wfopen(streams[1], L"r"), stdout);
    copy(_wfopen(streams[2], L"r"), stderr);
    for (int i = 0; i < 3; i++) DeleteFileW(streams[i]);
    return status;
}
