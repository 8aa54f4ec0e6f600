export { identify } from '../../engine/findings/identity.ts';
export { droppedObjections } from '../../engine/turn/replies/objections.ts';
export {
  aside,
  findingShape,
  flagSchema,
  isConditional,
  isObject,
  isSameWord,
  keyword,
  lineSchema,
  proofSchema,
  replyObject,
  textSchema,
  withoutNulls,
} from '../../engine/turn/replies/schemas.ts';
