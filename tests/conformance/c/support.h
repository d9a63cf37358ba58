/* What a stub saw: its own name, each argument, and last the result that it returned. */
struct value {
    uint64_t size, bits;
};

struct record {
    const char *function;
    size_t count;
    struct value values[32];
};

extern _Thread_local struct record record;

void note(const void *bytes, size_t size);

/* Lets the test look at the arguments while they are valid, and gives the stub's result. */
uint64_t finish(void);

#define ENTER() (record.function = __func__, record.count = 0)
#define NOTE(x) note(&(x), sizeof(x))
#define RETURN(type) \
    type result = (type)(uintptr_t)finish(); \
    NOTE(result); \
    return result
