/** Each line starts with the name that a compiler prints on 64-bit Linux, and goes on with others for that type. */
const SPELLINGS = [
  "signed char, int8_t",
  "unsigned char, uint8_t",
  "short, short int, signed short, int16_t",
  "unsigned short, unsigned short int, short unsigned int, uint16_t, ushort",
  "int, signed, signed int, int32_t",
  "unsigned int, unsigned, uint32_t, uint, u_int32_t",
  "long, long int, signed long, int64_t, ssize_t, ptrdiff_t",
  "unsigned long, unsigned long int, long unsigned int, uint64_t, size_t, ulong",
  "long long, long long int",
  "unsigned long long, unsigned long long int",
  "float, float_t, _Float32",
  "double, double_t, _Float64",
];

const FUNDAMENTAL = new Map(SPELLINGS.flatMap((line) => line.split(", ").map((name, _, [first]) => [name, first])));

const IN_STD =
  /^(string|string_view|vector|deque|list|array|pair|tuple|optional|function|(unordered_)?(map|set)|(shared|unique|weak)_ptr|chrono)$/;

/** The one spelling of a name that the files do not declare, so that equal types have equal names. */
export function outsideName(name: string): string {
  if (IN_STD.test(name)) return `std::${name}`;
  if (/^(milli|micro|nano)?seconds$/.test(name)) return `std::chrono::${name}`;
  return (
    FUNDAMENTAL.get(name.replace(/^std::/, "")) ??
    name
      .replace(/^(\w+::(?:action|srv)::\w+)::(Goal|Result|Feedback|Request|Response)$/, "$1_$2")
      .replace(/^(.+)::SharedPtr$/, "std::shared_ptr<$1>")
      .replace(/^(.+)::ConstSharedPtr$/, "std::shared_ptr<$1 const>")
  );
}
