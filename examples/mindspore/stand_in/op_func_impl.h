// Stands in for the few parts of MindSpore that an infer class touches. It is not MindSpore's code.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <variant>
#include <vector>

namespace mindspore::ops {

enum TypeId {
  kTypeUnknown,
  kNumberTypeBool,
  kNumberTypeInt32,
  kNumberTypeInt64,
  kNumberTypeFloat16,
  kNumberTypeFloat32,
  kNumberTypeFloat64,
};

constexpr int64_t kShapeDimAny = -1, kShapeRankAny = -2;
using ShapeVector = std::vector<int64_t>;
using ShapeArray = std::vector<ShapeVector>;
using Value = std::variant<bool, int64_t, double, std::string, std::vector<int64_t>>;

struct Primitive {
  std::map<std::string, Value> attrs;
  const Value *GetAttr(const std::string &name) const {
    auto found = attrs.find(name);
    return found == attrs.end() ? nullptr : &found->second;
  }
};
using PrimitivePtr = std::shared_ptr<Primitive>;

struct InferInfo {
  TypeId type = kTypeUnknown;
  ShapeVector shape;
  const void *data = nullptr; // While the values are not known.

  TypeId GetType() const { return type; }
  const ShapeVector &GetShape() const { return shape; }
  const void *GetData() const { return data; }
  bool IsNone() const { return type == kTypeUnknown; }
  bool IsDynamicRank() const { return shape == ShapeVector{kShapeRankAny}; }
};
using InferInfoPtrList = std::vector<std::shared_ptr<InferInfo>>;

class OpFuncImpl {
public:
  virtual ~OpFuncImpl() = default;
  virtual ShapeArray InferShape(const PrimitivePtr &, const InferInfoPtrList &) const = 0;
  virtual std::vector<TypeId> InferType(const PrimitivePtr &, const InferInfoPtrList &) const = 0;
  virtual std::set<int64_t> GetValueDependArgIndices() const { return {}; }
};

inline std::map<std::string, std::unique_ptr<OpFuncImpl>> &FuncImpls() {
  static std::map<std::string, std::unique_ptr<OpFuncImpl>> all;
  return all;
}

#define REGISTER_OP_FUNC_IMPL(name, Impl)                                                          \
  static const bool k##Impl##Registered = FuncImpls().emplace(name, new Impl).second

} // namespace mindspore::ops
